// The table and settings of a fit: from the file and the flags, and with --like from a model's recipe.
import { usage, type Warning } from '#core/errors'
import { includingFormulas } from '#core/formulas/compute'
import { without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import { editSettings } from '#core/settings/change'
import type { FitSettings } from '#core/settings/settings'
import { carriedTo } from '#core/settings/tuned'
import type { ReadOptions } from '#core/table/read-options'
import type { Formula, Table } from '#core/table/table'
import type { Work } from '#core/work'
import { nearestName } from '#core/formulas/nearest-name'
import type { ModelDocument } from '#files/model-file/model-file'
import { fileSource } from '#files/read/bytes/source'
import { readTable } from '#files/read/read-table'
import { completeSettings, type GivenSettings } from '#operations/complete-settings'
import { readAsBefore } from '#operations/read-as-before'
import { neededColumns, readingOf, recipeSettings } from '#operations/recipe'
import { shellLine } from '#operations/shell-words'
import { withNamesOf } from '#operations/spelt-settings'

export interface TrainingFile {
  table: Table
  options: ReadOptions
  settings: FitSettings
  warnings: Warning[]
}

interface Request {
  file: string
  options: ReadOptions
  formulas: Formula[]
}

export async function readTrainingFile(
  { file, options, formulas }: Request,
  given: GivenSettings,
  work: Work
): Promise<TrainingFile> {
  const read = await readTable(fileSource(file), options, work)
  const table = includingFormulas(read.table, formulas)
  const { settings, warnings } = completeSettings(table, given)
  return { table, options, settings, warnings: [...read.warnings, ...warnings] }
}

/** The flags change the recipe as they would in the window. A column that they give a formula or a transform joins its features. */
function overridden(
  recipe: FitSettings,
  given: Partial<FitSettings>,
  formulas: Formula[],
  names: string[]
): FitSettings {
  const target = given.target ?? recipe.target
  const transformed = given.transforms?.map(({ column }) => column) ?? []
  const features =
    given.features ??
    [...new Set([...recipe.features, ...transformed, ...formulas.map(({ name }) => name)])].filter(
      (name) => name !== target
    )
  const columns = [...new Set([...features, ...names])].map((name) => ({ name, exclusion: null }))
  const { transforms = [], ...change } = given
  const { settings } = editSettings(
    { settings: recipe, displaced: [] },
    { refit: recipe.refit, ...change, features },
    columns
  )
  const untouched = new Set(without([target, ...features], transformed))
  const kept = settings.transforms.filter(({ column }) => untouched.has(column))
  return { ...settings, transforms: [...kept, ...transforms] }
}

export async function readLike(
  document: ModelDocument,
  request: Request,
  given: Partial<FitSettings>,
  work: Work
): Promise<TrainingFile> {
  const { model } = document
  const source = fileSource(request.file)
  const read = await readAsBefore(source, readingOf(document), request.options, work)
  const names = read.table.columns.map(({ name }) => name)
  const own = without(model.data.formulas ?? [], request.formulas)
  const added = without(request.formulas, model.data.formulas ?? [])
  const missing = given.features || given.target ? [] : without(neededColumns(model), names)
  if (missing.length > 0) {
    const likely = nearestName(missing[0], without(names, neededColumns(model))) ?? 'COLUMN'
    throw usage(
      `The model was fitted with ${quotedList(missing)}, which ${quoted(source.name)} lacks. Its columns are ${quotedList(names, 12)}. If it goes by another name, add --rename ${shellLine([`${likely}=${missing[0]}`])}.`,
      'missing-columns'
    )
  }
  const table = includingFormulas(read.table, [...own, ...request.formulas])
  const { settings } = completeSettings(
    table,
    overridden(recipeSettings(model), withNamesOf(table, given), added, names)
  )
  return { table, options: read.options, settings: carriedTo(table, settings), warnings: read.warnings }
}

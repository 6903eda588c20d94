// The table and settings of a fit: from the file and the flags, and with --like from a model's recipe.
import type { Choices, DecidedSettings } from '#core/defaults/decide'
import { editChoices } from '#core/defaults/edit-choices'
import { profileTable } from '#core/defaults/profile'
import { usage, type Warning } from '#core/errors'
import { includingFormulas } from '#core/formulas/compute'
import { without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { carriedTo } from '#core/settings/tuned'
import type { ReadOptions } from '#core/table/read-options'
import { columnsNamed, type Formula, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { nearestName } from '#core/formulas/nearest-name'
import type { ModelDocument } from '#files/model-file/model-file'
import { fileSource } from '#files/read/bytes/source'
import { readTable } from '#files/read/read-table'
import { completeSettings } from '#operations/complete-settings'
import { readAsBefore } from '#operations/read-as-before'
import { neededColumns, readingOf } from '#operations/recipe'
import { shellLine } from '#operations/shell-words'
import { withNamesOf } from '#operations/spelt-settings'

export interface TrainingFile extends DecidedSettings {
  table: Table
  options: ReadOptions
  /** Of the reading. */
  warnings: Warning[]
}

interface Request {
  file: string
  options: ReadOptions
  formulas: Formula[]
}

export async function readTrainingFile(
  { file, options, formulas }: Request,
  given: Choices,
  work: Work
): Promise<TrainingFile> {
  const read = await readTable(fileSource(file), options, work)
  const table = includingFormulas(read.table, formulas)
  const decided = await completeSettings(table, given, work)
  // An empty list of transforms, which “--transform none” gives, is the whole list only beside a list of features.
  const wantsNoTransforms = given.transforms?.length === 0 && !given.features
  const final = wantsNoTransforms
    ? await completeSettings(table, { ...given, features: decided.settings.features }, work)
    : decided
  return { table, options, warnings: read.warnings, ...final }
}

/** The flags change the recipe as they would in the window. A column that they give a formula or a transform joins its features. */
async function overridden(
  table: Table,
  recipe: FitSettings,
  { given, formulas }: { given: Partial<FitSettings>; formulas: Formula[] },
  work: Work
): Promise<Choices> {
  const target = given.target ?? recipe.target
  const transformed = given.transforms?.map(({ column }) => column) ?? []
  const joining = [...transformed, ...formulas.map(({ name }) => name)]
  const features = given.features ?? without([...new Set([...recipe.features, ...joining])], [target])
  // A column that the table lacks is refused by name, and not dropped.
  columnsNamed(table, features)
  const { transforms = [], ...change } = given
  const profile = await profileTable(table, recipe, work)
  const { choices } = editChoices(profile, { choices: recipe, displaced: [] }, { ...change, features })
  const untouched = new Set(without([target, ...features], transformed))
  const kept = choices.transforms?.filter(({ column }) => untouched.has(column)) ?? []
  return { ...choices, transforms: [...kept, ...transforms] }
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
  const choices = await overridden(
    table,
    model.settings,
    { given: withNamesOf(table, given), formulas: added },
    work
  )
  const completed = await completeSettings(table, choices, work)
  const settings = carriedTo(table, completed.settings)
  return { ...completed, table, options: read.options, settings, warnings: read.warnings }
}

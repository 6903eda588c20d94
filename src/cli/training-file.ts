// Reads a fit's table and completes its settings. With --like, both start from an earlier model's recipe: its settings,
// formulas and read options.
import type { Choices, DecidedSettings } from '#core/defaults/decide'
import { editChoices } from '#core/defaults/edit-choices'
import { profileTable } from '#core/defaults/profile'
import { usage, type Warning } from '#core/errors'
import { withAddedFormulas } from '#core/formulas/compute'
import { without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { carrySettingsTo } from '#core/settings/tuned'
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
import { respellColumns } from '#operations/respell-columns'

const MAX_COLUMNS_NAMED = 12

export interface TrainingFile extends DecidedSettings {
  table: Table
  options: ReadOptions
  /** Warnings about how the file was read. */
  warnings: Warning[]
}

interface FileRequest {
  file: string
  options: ReadOptions
  formulas: Formula[]
}

export async function readTrainingFile(
  { file, options, formulas }: FileRequest,
  choices: Choices,
  work: Work
): Promise<TrainingFile> {
  const reading = await readTable(fileSource(file), options, work)
  const table = withAddedFormulas(reading.table, formulas)
  let decided = await completeSettings(table, choices, work)
  // “--transform none” gives an empty list, which disables the default transforms only if the features are given too.
  // So complete the settings again, with the features from the first pass.
  if (choices.transforms?.length === 0 && !choices.features)
    decided = await completeSettings(table, { ...choices, features: decided.settings.features }, work)
  return { table, options, warnings: reading.warnings, ...decided }
}

/**
 * Applies the flags to an earlier model's settings, by the same rules as an edit in the window. A column with a new
 * formula or transform becomes a feature.
 */
async function overrideRecipe(
  table: Table,
  recipe: FitSettings,
  { overrides, newFormulas }: { overrides: Partial<FitSettings>; newFormulas: Formula[] },
  work: Work
): Promise<Choices> {
  const { transforms: newTransforms = [], ...change } = overrides
  const target = overrides.target ?? recipe.target
  const transformedColumns = newTransforms.map(({ column }) => column)
  const candidates = new Set([
    ...recipe.features,
    ...transformedColumns,
    ...newFormulas.map(({ name }) => name)
  ])
  const features = overrides.features ?? without([...candidates], [target])
  // This throws for a column that the table lacks, which `editChoices` would silently drop.
  columnsNamed(table, features)

  const profile = await profileTable(table, recipe, work)
  const { choices } = editChoices(profile, { choices: recipe, displaced: [] }, { ...change, features })
  const untouchedColumns = new Set(without([target, ...features], transformedColumns))
  const keptTransforms = choices.transforms?.filter(({ column }) => untouchedColumns.has(column)) ?? []
  return { ...choices, transforms: [...keptTransforms, ...newTransforms] }
}

function checkRecipeColumns({ model }: ModelDocument, table: Table, fileName: string): void {
  const names = table.columns.map(({ name }) => name)
  const needed = neededColumns(model)
  const missing = without(needed, names)
  if (missing.length === 0) return
  const likely = nearestName(missing[0], without(names, needed)) ?? 'COLUMN'
  const rename = shellLine([`${likely}=${missing[0]}`])
  throw usage(
    `The model was fitted with ${quotedList(missing)}, which ${quoted(fileName)} lacks. Its columns are ${quotedList(names, MAX_COLUMNS_NAMED)}. If it goes by another name, add --rename ${rename}.`,
    'missing-columns'
  )
}

/** Implements --like. Reads the file as the model's training file was read, and applies `overrides` to its settings. */
export async function readLike(
  document: ModelDocument,
  request: FileRequest,
  overrides: Partial<FitSettings>,
  work: Work
): Promise<TrainingFile> {
  const { model } = document
  const source = fileSource(request.file)
  const reading = await readAsBefore(source, readingOf(document), request.options, work)
  // If the features or the target are overridden, the file need not have all of the earlier model's columns.
  if (!overrides.features && !overrides.target) checkRecipeColumns(document, reading.table, source.name)

  const recipeFormulas = model.data.formulas ?? []
  const keptFormulas = without(recipeFormulas, request.formulas)
  const newFormulas = without(request.formulas, recipeFormulas)
  const table = withAddedFormulas(reading.table, [...keptFormulas, ...request.formulas])
  const choices = await overrideRecipe(
    table,
    model.settings,
    { overrides: respellColumns(table, overrides), newFormulas },
    work
  )
  const decided = await completeSettings(table, choices, work)
  const settings = carrySettingsTo(table, decided.settings)
  return { ...decided, table, options: reading.options, settings, warnings: reading.warnings }
}

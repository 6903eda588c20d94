// Reads a fit's table and completes its settings. With --like, both start from an earlier model's recipe: its settings,
// formulas and read options.
import { basename } from 'node:path'
import type { Choices, DecidedSettings } from '#core/defaults/decide'
import { editChoices } from '#core/defaults/edit-choices'
import { profileTable } from '#core/defaults/profile'
import { usage, type Warning } from '#core/errors'
import { withAddedFormulas } from '#core/formulas/compute'
import { noMemo } from '#core/memo'
import { without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { carrySettingsTo } from '#core/settings/tuned'
import { checkTypedColumn } from '#core/steps/check-typed'
import type { StepsDocument } from '#core/steps/document'
import { runSteps } from '#core/steps/run'
import type { ReadOptions } from '#core/table/read-options'
import { columnsNamed, type Formula, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { nearestName } from '#core/formulas/nearest-name'
import type { ModelDocument } from '#files/model-file/document'
import { fileSource } from '#files/read/bytes/file-source'
import { completeSettings } from '#operations/complete-settings'
import { neededColumns, readingOf } from '#operations/recipe'
import { shellLine } from '#operations/shell-words'
import { respellColumns } from '#operations/respell-columns'
import { needsSteps, stepsForModel } from '#operations/stack/model-steps'
import { readParts } from '#operations/stack/read-parts'
import {
  type FileFlags,
  type FilesTable,
  isSingleFile,
  listParts,
  loadSteps,
  readFiles,
  readStepInputs,
  tablesByName,
  tellEffect
} from './input-files'

const MAX_COLUMNS_NAMED = 12

/** A fit's table, with what its model file records of where the table came from. */
interface TrainingTable {
  table: Table
  source: NonNullable<ModelDocument['source']>
  steps?: ModelDocument['steps']
  /** Warnings about how the files were read. */
  warnings: Warning[]
  /** Every file that was read. */
  paths: string[]
}

export type TrainingFile = DecidedSettings & TrainingTable

interface FileRequest {
  paths: string[]
  options: ReadOptions
  formulas: Formula[]
  flags: FileFlags & { steps?: string }
}

async function readOneFile(
  { paths, options }: FileRequest,
  like: ModelDocument | null,
  work: Work
): Promise<TrainingTable> {
  const source = fileSource(paths[0])
  const [read] = await readParts([{ source, options }], { earlier: like ? readingOf(like) : undefined }, work)
  const { table, warnings } = read
  return { table, warnings, paths, source: { fileName: source.name, options: read.options, subset: false } }
}

async function runSavedSteps(
  document: StepsDocument,
  request: FileRequest,
  work: Work
): Promise<TrainingTable> {
  const { main, joined } = await readStepInputs(
    document,
    { ...request, allSheets: request.flags.allSheets },
    work
  )
  const { table, effects } = await runSteps(main.table, document.steps, {
    tables: tablesByName(joined),
    memo: noMemo,
    work
  })
  document.steps.forEach((step, index) => tellEffect(step, effects[index]))
  const read = [main, ...joined]
  const steps = stepsForModel({ tables: read.map(({ reading }) => reading), steps: document.steps })
  return {
    ...fromSeveralFiles(request, { ...main, paths: read.flatMap(({ paths }) => paths) }),
    table,
    steps
  }
}

function fromSeveralFiles(
  request: FileRequest,
  { table, reading, warnings, paths }: FilesTable
): TrainingTable {
  const fileName = basename(request.paths[0])
  return {
    table,
    warnings,
    paths,
    source: { fileName, options: reading.options, subset: true, joined: paths.length > 1 }
  }
}

/** The steps of --steps, or those of the model of --like if the files have not been through them yet. */
async function stepsToRun(
  request: FileRequest,
  like: ModelDocument | null,
  work: Work
): Promise<StepsDocument | null> {
  if (request.flags.steps !== undefined) return loadSteps(request.flags.steps)
  if (!like?.steps) return null
  const [firstPart] = (await listParts(request, work)).parts
  return (await needsSteps(like.model, like.steps, firstPart, work)) ? like.steps : null
}

async function readTrainingTable(
  request: FileRequest,
  like: ModelDocument | null,
  work: Work
): Promise<TrainingTable> {
  const { paths, flags } = request
  const document = await stepsToRun(request, like, work)
  if (document) return runSavedSteps(document, request, work)
  if (await isSingleFile(paths, flags)) return readOneFile(request, like, work)
  const earlier = like ? { ...readingOf(like), name: '', fileColumn: null } : undefined
  return fromSeveralFiles(request, await readFiles({ ...request, allSheets: flags.allSheets, earlier }, work))
}

/** Adds formulas, and checks those that the flags gave for mistakes in typing. */
function withTypedFormulas(table: Table, kept: Formula[], typed: Formula[]): Table {
  const result = withAddedFormulas(table, [...kept, ...typed])
  for (const formula of typed) checkTypedColumn(result, formula)
  return result
}

export async function readTrainingFile(
  request: FileRequest,
  choices: Choices,
  work: Work
): Promise<TrainingFile> {
  const read = await readTrainingTable(request, null, work)
  const table = withTypedFormulas(read.table, [], request.formulas)
  let decided = await completeSettings(table, choices, work)
  // “--transform none” gives an empty list, which disables the default transforms only if the features are given too.
  // So complete the settings again, with the features from the first pass.
  if (choices.transforms?.length === 0 && !choices.features)
    decided = await completeSettings(table, { ...choices, features: decided.settings.features }, work)
  return { ...read, table, ...decided }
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
  const read = await readTrainingTable(request, document, work)
  // If the features or the target are overridden, the file need not have all of the earlier model's columns.
  if (!overrides.features && !overrides.target) checkRecipeColumns(document, read.table, read.source.fileName)

  const recipeFormulas = model.data.formulas ?? []
  const keptFormulas = without(recipeFormulas, request.formulas)
  const newFormulas = without(request.formulas, recipeFormulas)
  const table = withTypedFormulas(read.table, keptFormulas, request.formulas)
  const choices = await overrideRecipe(
    table,
    model.settings,
    { overrides: respellColumns(table, overrides), newFormulas },
    work
  )
  const decided = await completeSettings(table, choices, work)
  const settings = carrySettingsTo(table, decided.settings)
  return { ...read, ...decided, table, settings }
}

// The worker's handlers for the requests in contract/update.ts.

import type { CheckedInput } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import type { UpdatePreview } from '#contract/update'
import { MarginError } from '#core/errors'
import { namesReadBy } from '#core/formulas/rename'
import { findNamed } from '#core/named'
import { counted, quoted } from '#core/phrases'
import { assembleFiles, type BatchMode } from '#core/steps/assemble'
import { readsColumn } from '#core/steps/follow-renames'
import { runSteps } from '#core/steps/run'
import { activeSteps, type Step, summaryOf } from '#core/steps/step'
import { tableFormulas } from '#core/table/table'
import { headOf } from '#core/table/take-rows'
import { changesBetween } from '#core/update/changes'
import { sharedColumns } from '#core/update/match-rows'
import { type UpdateMode, updateModes } from '#core/update/modes'
import { newRows } from '#core/update/row-changes'
import { excessOf, tooLarge } from '#files/read/bytes/limits'
import { type SourceRecord, withFiles } from '#library/definitions'
import { recipeFor } from '#operations/recipe'
import { batchOf, nameOfPart } from '#operations/stack/read-parts'
import type { JobContext } from '../context'
import { type Incoming, readIncoming } from '../incoming-file'
import type { Jobs } from '../job-types'
import { assembledTable, stepContextFor } from '../run-definition'
import { storeSource, storeSources, storeVersion } from '../store-dataset'

/** The number of rows on which the preview tests steps that are only formulas. */
const CHECKED_ROWS = 1000

function nameOfFiles({ newFiles }: Incoming): string {
  return newFiles.length === 1 ? quoted(nameOfPart(newFiles[0])) : `the ${counted(newFiles.length, 'file')}`
}

/** Throws if the new files' rows cannot be added. Otherwise returns how their batch joins the rows before it. */
function batchModeFor(incoming: Incoming, mode: Exclude<UpdateMode, 'replace'>): BatchMode {
  const { before, after, newFiles } = incoming
  const newRowCount = newRows(before, after).length
  if (newRowCount === 0)
    throw new MarginError('no-rows', `The dataset has every row of ${nameOfFiles(incoming)} already.`)
  const firstName = nameOfPart(newFiles[0])
  if (sharedColumns(before, after).length === 0)
    throw new MarginError('other-columns', `${quoted(firstName)} has none of the dataset’s columns.`)
  const excess = excessOf(before.rowCount + newRowCount, before.columns.length)
  if (excess) throw tooLarge(firstName, `would give the dataset ${excess}`, 'Replace the rows instead')
  // If all its rows are new, no later run of the steps needs to compare them again.
  return mode === 'add' && newRowCount === after.rowCount ? 'stack' : mode
}

/** Runs the dataset's steps on the updated rows, without storing anything. */
async function tryUpdate(context: JobContext, incoming: Incoming, mode: UpdateMode): Promise<void> {
  const { definition, tableIndex, files, newFiles } = incoming
  const { tables, steps } = definition
  let batches =
    mode === 'replace'
      ? [batchOf(files)]
      : [...incoming.batches, batchOf(newFiles, batchModeFor(incoming, mode))]
  if (activeSteps(steps).every(({ kind }) => kind === 'formula')) {
    const heads = batches
      .flatMap((batch) => batch.files)
      .map(({ name, table }) => ({ name, table: headOf(table, CHECKED_ROWS) }))
    batches = [{ mode: 'stack', files: heads }]
  }
  const updated = assembleFiles(batches, tables[tableIndex].fileColumn)
  const stepContext = await stepContextFor(context, tables.slice(1), steps)
  if (tableIndex > 0) stepContext.tables.set(tables[tableIndex].name, updated)
  await runSteps(tableIndex === 0 ? updated : await assembledTable(context, tables[0]), steps, stepContext)
}

/** Tries each mode. Returns its error message, or null if it works. */
async function findObstacles(
  context: JobContext,
  incoming: Incoming,
  canMerge: boolean
): Promise<UpdatePreview['obstacles']> {
  const obstacles: UpdatePreview['obstacles'] = { merge: null, add: null, replace: null }
  for (const mode of updateModes.filter((other) => other !== 'merge' || canMerge)) {
    try {
      await tryUpdate(context, incoming, mode)
    } catch (error) {
      if (!(error instanceof MarginError) || error.code === 'cancelled') throw error
      obstacles[mode] = error.message
    }
  }
  return obstacles
}

/** Finds the first step that reads each of these columns of the updated table. */
function stepsReading({ definition, tableIndex }: Incoming, names: string[]): UpdatePreview['lackedColumns'] {
  const readsJoined = (step: Step, name: string): boolean => {
    if (step.kind !== 'join' || step.table !== definition.tables[tableIndex].name) return false
    const { measures = [], time, period } = summaryOf(step) ?? {}
    const measured = [...measures, ...(period?.outcomes ?? [])].flatMap(({ text }) => namesReadBy(text))
    return [...step.on.map(({ other }) => other), time, ...measured].includes(name)
  }
  const reads = tableIndex === 0 ? readsColumn : readsJoined
  return names
    .map((name) => ({
      name,
      step: definition.steps.findIndex((step) => !step.off && step.kind !== 'remove' && reads(step, name))
    }))
    .filter(({ step }) => step >= 0)
}

async function applyUpdate(
  { mode, ...request }: CheckedInput<'update.apply'>,
  context: JobContext
): Promise<DatasetSummary> {
  const incoming = await readIncoming(request, context)
  const { definition, tableIndex } = incoming
  const batchMode = mode === 'replace' ? 'stack' : batchModeFor(incoming, mode)
  const files = await storeSources(context, mode === 'replace' ? incoming.files : incoming.newFiles)
  const retyped = new Map<SourceRecord, SourceRecord>()
  for (const [old, file] of mode === 'replace' ? [] : incoming.reread) {
    const { fileBlob, fileBytes, fileRowCount, subsetBlob } = old
    const stored = await storeSource(context, file, { fileBlob, fileBytes, fileRowCount, subsetBlob })
    retyped.set(old, { ...stored, reading: { ...stored.reading, joined: old.reading.joined } })
  }
  const table = withFiles(definition.tables[tableIndex], (source) => retyped.get(source) ?? source)
  const batches = [...(mode === 'replace' ? [] : table.batches), { mode: batchMode, files }]
  const tables = definition.tables.with(tableIndex, { ...table, batches })
  const change = `the update from ${nameOfFiles(incoming)}`
  return storeVersion(context, { datasetId: request.datasetId }, { ...definition, tables }, change)
}

export const updateJobs = {
  'update.preview': async (request, context) => {
    const incoming = await readIncoming(request, context)
    const { definition, tableIndex, newFiles, retyped, warnings } = incoming
    context.work.report({ message: 'Looking for changes', fraction: null })
    const changes = changesBetween(incoming.before, incoming.after)
    await context.work.checkpoint()
    const missingNames = changes.missingColumns.map(({ name }) => name)
    return {
      ...changes,
      table: tableIndex,
      tableNames: definition.tables.map(({ name }) => name),
      lackedColumns: stepsReading(incoming, missingNames),
      obstacles: await findObstacles(context, incoming, changes.rows.altered !== null),
      renames: newFiles[0].options.renames ?? [],
      retyped,
      warnings
    }
  },

  'update.apply': applyUpdate,

  'update.recipe': async ({ modelId, versionId }, context) => {
    const { datasets } = context.library
    const model = await context.model(modelId)
    const table = await context.table(versionId)
    const datasetFormulas = tableFormulas(table.columns)
    const formulas = (model.data.formulas ?? [])
      .map((formula) => ({ formula, datasetFormula: findNamed(datasetFormulas, formula.name) ?? null }))
      .filter(({ formula, datasetFormula }) => datasetFormula?.text !== formula.text)
    const dataset = datasets.get(datasets.version(versionId).datasetId)
    return { settings: recipeFor(model, table, dataset.name), formulas }
  }
} satisfies Jobs

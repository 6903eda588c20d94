// The worker's handlers for the requests in contract/update.ts.

import type { Reading } from '#contract/library'
import type { UpdatePreview } from '#contract/update'
import { MarginError } from '#core/errors'
import { withFormulas } from '#core/formulas/compute'
import { findNamed } from '#core/named'
import { quoted } from '#core/phrases'
import { type Table, tableFormulas } from '#core/table/table'
import { headOf, takeRows } from '#core/table/take-rows'
import { appendRows } from '#core/update/append'
import { changesBetween } from '#core/update/changes'
import { sharedColumns } from '#core/update/match-rows'
import { mergeRows } from '#core/update/merge'
import type { UpdateMode } from '#core/update/modes'
import { newRows, type RowChanges } from '#core/update/row-changes'
import { stage, type Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { excessOf, tooLarge } from '#files/read/bytes/limits'
import { recipeFor } from '#operations/recipe'
import { type IncomingFile, READING_END, readIncomingFile } from '../incoming-file'
import type { Jobs } from '../job-types'
import { joinedFile } from '../joined-file'
import { askMain } from '../main-link'
import { storeVersion } from '../store-dataset'
import { storeFile } from '../stored-file'

/** The number of rows on which the preview tests the dataset's formulas. */
const CHECKED_ROWS = 1000
/** The progress fraction after writing the joined file. */
const JOINING_END = 0.9

function checkRowsCanBeAdded({ before, table, source }: IncomingFile, addedRows: number): void {
  if (sharedColumns(before, table).length === 0)
    throw new MarginError('other-columns', `${quoted(source.name)} has none of the dataset’s columns.`)
  const excess = excessOf(before.rowCount + addedRows, before.columns.length)
  if (excess) throw tooLarge(source.name, `would give the dataset ${excess}`, 'Replace the rows instead')
}

function checkHasNewRows({ source }: IncomingFile, newRowCount: number): void {
  if (newRowCount === 0)
    throw new MarginError('no-rows', `The dataset has every row of ${quoted(source.name)} already.`)
}

/** The dataset's table after the update, without its computed columns. */
function updatedTable(incoming: IncomingFile, mode: UpdateMode): Table {
  const { before, table } = incoming
  if (mode === 'replace') return table
  const rows = newRows(before, table)
  checkHasNewRows(incoming, rows.length)
  const updated = mode === 'merge' ? mergeRows(before, table) : appendRows(before, takeRows(table, rows))
  checkRowsCanBeAdded(incoming, updated.rowCount - before.rowCount)
  return updated
}

/** Tries each update mode on the first rows. Returns each mode's error message, or null if it works. */
function findObstacles(incoming: IncomingFile, changes: RowChanges): UpdatePreview['obstacles'] {
  const { before, table, formulas } = incoming
  const head = headOf(table, CHECKED_ROWS)
  const newRowCount = changes.after - (changes.alreadyPresent ?? 0)
  // In a merge, corrected rows replace existing rows, so they do not count as added.
  const correctionCount = changes.altered?.count ?? 0

  function tryAdding(addedRows: number): void {
    checkHasNewRows(incoming, newRowCount)
    checkRowsCanBeAdded(incoming, addedRows)
    withFormulas(appendRows(headOf(before, CHECKED_ROWS), head), formulas)
  }
  return {
    merge: refusalOf(() => tryAdding(newRowCount - correctionCount)),
    add: refusalOf(() => tryAdding(newRowCount)),
    replace: refusalOf(() => withFormulas(head, formulas))
  }
}

/** Returns the file to store with the new version: the user's file, or a generated file with the joined rows. */
async function fileToStore(
  incoming: IncomingFile,
  joinedRows: Table | null,
  work: Work
): Promise<{ source: Source; reading: Reading }> {
  const { source, options, detected, warnings, fileNames } = incoming
  const fileName = source.name
  if (!joinedRows) return { source, reading: { fileName, options, detected, warnings } }
  const joined = await joinedFile(fileName, joinedRows, work)
  const reading = {
    fileName,
    options: joined.options,
    warnings: [],
    detected: { ...detected, encoding: joined.options.encoding ?? null },
    joined: { fileNames: [...fileNames, fileName], options }
  }
  return { source: joined.source, reading }
}

/** Returns the message of the `MarginError` that `attempt` throws, or null if it succeeds. */
function refusalOf(attempt: () => unknown): string | null {
  try {
    attempt()
    return null
  } catch (error) {
    if (error instanceof MarginError) return error.message
    throw error
  }
}

export const updateJobs = {
  'update.preview': async (request, context) => {
    const incoming = await readIncomingFile(request, context)
    context.work.report({ message: 'Looking for changes', fraction: null })
    const changes = changesBetween(incoming.before, incoming.table)
    await context.work.checkpoint()
    const { options, retyped, warnings } = incoming
    const obstacles = findObstacles(incoming, changes.rows)
    return { ...changes, obstacles, renames: options.renames ?? [], retyped, warnings }
  },

  'update.apply': async ({ mode, ...request }, context) => {
    const incoming = await readIncomingFile(request, context)
    const updated = updatedTable(incoming, mode)
    const table = withFormulas(updated, incoming.formulas)
    const joinedRows = mode === 'replace' ? null : updated
    const { source, reading } = await fileToStore(
      incoming,
      joinedRows,
      stage(context.work, READING_END, JOINING_END)
    )
    const origin = {
      fileBlob: await storeFile(source),
      fileBytes: source.size,
      fileRowCount: table.rowCount,
      subsetBlob: null
    }
    return storeVersion(context, { datasetId: request.datasetId }, { table, origin, reading })
  },

  'update.revert': ({ versionId }, context) => {
    const version = context.library.datasets.version(versionId)
    return askMain('addVersion', { datasetId: version.datasetId }, version)
  },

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

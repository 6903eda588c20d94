// Detects whether this release of Margin reads a dataset's stored file differently from the release that imported it.
// The dataset keeps its imported table either way.
import { canonicalJson } from '#core/canonical-json'
import { MarginError } from '#core/errors'
import { differencesOutside, tableDifferences, type TableDifferences } from '#core/table/differences'
import { choicesFor, type ReadOptions } from '#core/table/read-options'
import type { Table } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { MARGIN_VERSION, readTable } from '#files/read/read-table'
import type { JobContext } from './context'
import { joinedFile } from './joined-file'
import { type StoredFile, storedFile } from './stored-file'

/** The estimated size in bytes of a list of differences, for the cache's memory limit. */
const DIFFERENCES_BYTES = 1 << 16

/** The stored table without its computed columns, which no file holds. */
async function storedColumns(context: JobContext, versionId: number): Promise<Table> {
  const { rowCount, columns } = await context.table(versionId)
  return { rowCount, columns: columns.filter(({ computed }) => !computed) }
}

/** Reads the stored file again with the same options, and returns how it differs from the stored table, or null. */
async function ruleChanges(context: JobContext, versionId: number): Promise<TableDifferences | null> {
  const { reading, fileRowCount } = context.library.datasets.version(versionId)
  if (reading.detected.readBy === MARGIN_VERSION) return null

  async function compare(): Promise<TableDifferences | null> {
    const stored = await storedColumns(context, versionId)
    const { source, options, rows } = storedFile(context.library, versionId)
    const { table } = await readTable(source, options, context.work)
    if (!rows) return tableDifferences(stored, table)
    if (table.rowCount === fileRowCount) return tableDifferences(stored, takeRows(table, rows))
    // The file's row count has changed, so the subset's row numbers are invalid. Only the row counts are reported.
    const rowCounts = { before: fileRowCount, after: table.rowCount }
    return { rowCounts, removedColumns: [], addedColumns: [], changedColumns: [] }
  }
  return context.cache.get(`rule-changes:${versionId}`, compare, () => DIFFERENCES_BYTES)
}

/** Returns the changes from reading the stored file again, except in the columns whose options the user has changed. */
export async function unaskedChanges(
  context: JobContext,
  versionId: number,
  newOptions: ReadOptions
): Promise<TableDifferences | null> {
  const changes = await ruleChanges(context, versionId)
  if (!changes) return null
  const { reading, subsetBlob } = context.library.datasets.version(versionId)
  if (subsetBlob !== null && changes.rowCounts.before !== changes.rowCounts.after)
    throw new MarginError(
      'subset-rows-moved',
      'This dataset is a subset, and this version of Margin finds other rows in its file. Make the change in the full dataset, and filter again.'
    )
  const columnChoices = (options: ReadOptions, name: string): string =>
    canonicalJson(choicesFor({ columns: options.columns }, name))
  const askedColumns = changes.changedColumns
    .map(({ name }) => name)
    .filter((name) => columnChoices(reading.options, name) !== columnChoices(newOptions, name))
  return differencesOutside(changes, askedColumns)
}

/**
 * Returns a file that reads as exactly this version's table. Normally that is the stored file. If the stored file now
 * reads differently, a new file is written from the stored table.
 */
export async function fileOfVersion(context: JobContext, versionId: number): Promise<StoredFile> {
  if (await readsAsStored(context, versionId)) return storedFile(context.library, versionId)
  const { fileName } = context.library.datasets.version(versionId).reading
  const table = await storedColumns(context, versionId)
  const { source, options } = await joinedFile(fileName, table, context.work)
  return { source, options, rows: null }
}

async function readsAsStored(context: JobContext, versionId: number): Promise<boolean> {
  try {
    return (await ruleChanges(context, versionId)) === null
  } catch (error) {
    // The file may now be refused, as when the options name a column that it no longer has.
    if (error instanceof MarginError && error.code !== 'cancelled') return false
    throw error
  }
}

// Detects whether this release of Margin reads a stored file differently from the release that imported it. The source
// keeps its imported table either way.
import { canonicalJson } from '#core/canonical-json'
import { MarginError } from '#core/errors'
import { differencesOutside, tableDifferences, type TableDifferences } from '#core/table/differences'
import { choicesFor, type ReadOptions } from '#core/table/read-options'
import { takeRows } from '#core/table/take-rows'
import { MARGIN_VERSION, readTable } from '#files/read/read-table'
import type { SourceRecord } from '#library/definitions'
import type { JobContext } from './context'
import { storedFile } from './stored-file'

/** The estimated size in bytes of a list of differences, for the cache's memory limit. */
const DIFFERENCES_BYTES = 1 << 16

/** Reads the stored file again with the same options, and returns how it differs from the stored table, or null. */
async function ruleChanges(context: JobContext, record: SourceRecord): Promise<TableDifferences | null> {
  const { reading, fileRowCount } = record
  if (reading.detected.readBy === MARGIN_VERSION) return null

  async function compare(): Promise<TableDifferences | null> {
    const stored = await context.sourceTable(record)
    const { source, options, rows } = storedFile(context.library, record)
    const { table } = await readTable(source, options, context.work)
    if (!rows) return tableDifferences(stored, table)
    if (table.rowCount === fileRowCount) return tableDifferences(stored, takeRows(table, rows))
    // The file's row count has changed, so the subset's row numbers are invalid. Only the row counts are reported.
    const rowCounts = { before: fileRowCount, after: table.rowCount }
    return { rowCounts, removedColumns: [], addedColumns: [], changedColumns: [] }
  }
  return context.cache.get(`rule-changes:${record.id}`, compare, () => DIFFERENCES_BYTES)
}

/** Returns the changes from reading the stored file again, except in the columns whose options the user has changed. */
export async function unaskedChanges(
  context: JobContext,
  record: SourceRecord,
  newOptions: ReadOptions
): Promise<TableDifferences | null> {
  const changes = await ruleChanges(context, record)
  if (!changes) return null
  const { reading, subsetBlob } = record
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

/** True if the source's file still reads as exactly its stored table. */
export async function readsAsStored(context: JobContext, record: SourceRecord): Promise<boolean> {
  if (record.fileBlob === null || record.subsetBlob !== null) return false
  try {
    return (await ruleChanges(context, record)) === null
  } catch (error) {
    // The file may now be refused, as when the options name a column that it no longer has.
    if (error instanceof MarginError && error.code !== 'cancelled') return false
    throw error
  }
}

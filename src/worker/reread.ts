// Reads a dataset's stored files again, with other options.
import type { CheckedInput } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import { MarginError } from '#core/errors'
import { among, findNamed, without } from '#core/named'
import { columnNotations } from '#core/steps/document'
import type { TableDifferences } from '#core/table/differences'
import {
  changeReadOptions,
  type ColumnChoices,
  mergeReadOptions,
  type ReadOptions
} from '#core/table/read-options'
import { takeRows } from '#core/table/take-rows'
import { stage } from '#core/work'
import { type SourceRecord, sourcesOf, type SourceTable, withFiles } from '#library/definitions'
import { type ReadPart, readParts } from '#operations/stack/read-parts'
import type { JobContext } from './context'
import { unaskedChanges } from './rule-changes'
import { READING_SHARE, storeSource, storeVersion } from './store-dataset'
import { storedFile } from './stored-file'

type RereadRequest = CheckedInput<'dataset.reread'>

/** Returns the new options of each source that a request affects. */
function changedOptions(
  table: SourceTable,
  { files, change }: RereadRequest
): Map<SourceRecord, ReadOptions> {
  const sources = sourcesOf(table)
  const changed = new Map<SourceRecord, ReadOptions>()
  for (const [index, source] of sources.entries()) {
    const { options, joined } = source.reading
    if (change?.columns && sources.length > 1) {
      const columns = among(change.columns, source.columns)
      if (columns.length > 0) changed.set(source, changeReadOptions(options, { ...change, columns }))
    } else if (!files || files.includes(index)) {
      // A reset keeps the sheet and the renames, which say which table this is. A file that an earlier release wrote
      // from several (`joined`) is never reset, since Margin chose its options.
      const { sheet, renames } = options
      if (change) changed.set(source, changeReadOptions(options, change))
      else if (!joined) changed.set(source, changeReadOptions({}, { sheet, renames }))
    }
  }
  return changed
}

function tableOf(context: JobContext, { datasetId, table }: RereadRequest): SourceTable {
  const { datasets } = context.library
  const found = datasets.definitionOf(datasets.get(datasetId).versionId).tables.at(table)
  if (!found) throw new MarginError('not-found', 'The dataset no longer has this table.')
  return found
}

export async function firstUnaskedChanges(
  context: JobContext,
  request: RereadRequest
): Promise<TableDifferences | null> {
  for (const [source, options] of changedOptions(tableOf(context, request), request)) {
    const differences = await unaskedChanges(context, source, options)
    if (differences) return differences
  }
  return null
}

async function storeReread(context: JobContext, old: SourceRecord, file: ReadPart): Promise<SourceRecord> {
  const { rows } = storedFile(context.library, old)
  const { fileBlob, fileBytes, subsetBlob, reading } = old
  const fileRowCount = file.table.rowCount
  if (rows && fileRowCount !== old.fileRowCount)
    throw new MarginError(
      'subset-rows-moved',
      'This dataset is a subset, and that option would change its file’s rows. ' +
        'Change the option in the full dataset, and filter again.'
    )
  const table = rows ? takeRows(file.table, rows) : file.table
  const stored = await storeSource(
    context,
    { ...file, table },
    { fileBlob, fileBytes, fileRowCount, subsetBlob }
  )
  return { ...stored, reading: { ...stored.reading, joined: reading.joined } }
}

export async function rereadDataset(context: JobContext, request: RereadRequest): Promise<DatasetSummary> {
  const { datasets } = context.library
  const { datasetId, change } = request
  const definition = datasets.definitionOf(datasets.get(datasetId).versionId)
  const table = definition.tables[request.table] ?? tableOf(context, request)
  const changed = changedOptions(table, request)
  const parts = Array.from(changed, ([source, options]) => storedFile(context.library, source, options))
  // A file whose layout changes must still agree with the files that stay as they are.
  const others = sourcesOf(table).filter((source) => !changed.has(source))
  const earlier =
    others.length > 0 && !change?.columns ? { options: {}, columns: columnNotations(others) } : undefined
  const files = await readParts(parts, { earlier }, stage(context.work, 0, READING_SHARE))

  const replacements = new Map<SourceRecord, SourceRecord>()
  for (const [at, old] of [...changed.keys()].entries())
    replacements.set(old, await storeReread(context, old, files[at]))
  const reread = withFiles(table, (source) => replacements.get(source) ?? source)
  const tables = definition.tables.with(request.table, reread)
  return storeVersion(context, { datasetId }, { ...definition, tables }, 'reading the file again')
}

/**
 * Reads some columns of a source as other types, which recovers cells that were unreadable before. Its other columns
 * stay as they are stored, even if this release would read them differently. Returns null if that is not possible.
 */
export async function withColumnsRetyped(
  context: JobContext,
  record: SourceRecord,
  types: ColumnChoices[]
): Promise<ReadPart | null> {
  const columns = among(types, record.columns)
  if (columns.length === 0 || record.fileBlob === null) return null
  const { source, options, rows } = storedFile(
    context.library,
    record,
    mergeReadOptions(record.reading.options, { columns })
  )
  const [file] = await readParts([{ source, options }], {}, context.work)
  if (file.table.rowCount !== record.fileRowCount || without(columns, file.table.columns).length > 0)
    return null
  const fresh = rows ? takeRows(file.table, rows) : file.table
  const stored = await context.sourceTable(record)
  const retyped = stored.columns.map((column) =>
    findNamed(columns, column.name) ? (findNamed(fresh.columns, column.name) ?? column) : column
  )
  return { ...file, detected: record.reading.detected, table: { ...stored, columns: retyped } }
}

// Reads the files of a dataset's update, and gives the rows that the dataset has already the same column types.
import type { CheckedInput } from '#contract/index'
import type { UpdatePreview } from '#contract/update'
import { MarginError } from '#core/errors'
import { matchColumns } from '#core/predict/match-columns'
import { assembleFiles, type Batch } from '#core/steps/assemble'
import { fingerprint } from '#core/table/fingerprint'
import type { ReadWarning } from '#core/table/read-options'
import type { Table } from '#core/table/table'
import { retypedColumns } from '#core/update/retype'
import { stage } from '#core/work'
import { type Definition, type SourceRecord, sourcesOf, type SourceTable } from '#library/definitions'
import { nameOfSource } from '#library/describe-dataset'
import { columnNamesOf, type Part } from '#operations/stack/parts'
import { nameOfPart, type ReadPart, readStack, stackParts } from '#operations/stack/read-parts'
import { chosenParts } from './chosen-files'
import type { JobContext } from './context'
import { withColumnsRetyped } from './reread'
import { assembledTable, readingOfTable } from './run-definition'

/** The progress fraction after reading the new files. */
const FILES_READ_END = 0.6

export interface Incoming {
  definition: Definition
  /** The index of the dataset's table that the files belong to. */
  tableIndex: number
  /** All the files, and those among them that the table does not hold already. */
  files: ReadPart[]
  newFiles: ReadPart[]
  warnings: ReadWarning[]
  retyped: UpdatePreview['retyped']
  /** The table's sources that had to be read again for the `retyped` columns. */
  reread: Map<SourceRecord, ReadPart>
  /** The table's own batches, in the new types. */
  batches: Batch[]
  /** The table's rows and the new files' rows, without any column of file names. */
  before: Table
  after: Table
}

/** Finds the table that has the largest share of its columns in the file. */
async function likeliestTable(context: JobContext, tables: SourceTable[], part: Part): Promise<number> {
  if (tables.length === 1) return 0
  const names = await columnNamesOf(part, context.work)
  const shares = tables.map((table) => {
    const wanted = readingOfTable(table).columns.map(({ name }) => name)
    return matchColumns(wanted, names, []).filter((match) => match !== null).length / wanted.length
  })
  return shares.indexOf(Math.max(...shares))
}

/** True if the table was made of several sheets of one workbook, or several files of one archive. */
function stacksSheets(table: SourceTable): boolean {
  const blobs = sourcesOf(table).map(({ fileBlob }) => fileBlob)
  return new Set(blobs).size < blobs.length
}

/** Drops the files that the table has already, as when a folder is chosen again. If none is new, keeps all. */
async function withoutKnownFiles(
  context: JobContext,
  table: SourceTable,
  files: ReadPart[]
): Promise<ReadPart[]> {
  const known = new Map(sourcesOf(table).map((source) => [nameOfSource(source), source]))
  const fresh: ReadPart[] = []
  for (const file of files) {
    const source = files.length > 1 ? known.get(nameOfPart(file)) : undefined
    if (!source || fingerprint(await context.sourceTable(source)) !== fingerprint(file.table))
      fresh.push(file)
  }
  return fresh.length > 0 ? fresh : files
}

export async function readIncoming(
  request: CheckedInput<'update.preview'>,
  context: JobContext
): Promise<Incoming> {
  const { datasets } = context.library
  const { options } = request
  const definition = datasets.definitionOf(datasets.get(request.datasetId).versionId)
  const [firstPart] = await chosenParts(context, request.files.slice(0, 1), { options, allSheets: false })
  const tableIndex = request.table ?? (await likeliestTable(context, definition.tables, firstPart))
  const table = definition.tables.at(tableIndex)
  if (!table) throw new MarginError('not-found', 'The dataset no longer has this table.')

  const parts = await chosenParts(context, request.files, { options, allSheets: stacksSheets(table) })
  const earlier = readingOfTable(table)
  const { files, warnings } = await readStack(parts, { earlier }, stage(context.work, 0, FILES_READ_END))
  const newFiles = await withoutKnownFiles(context, table, files)
  const after = stackParts(newFiles)
  const stored = await assembledTable(context, { ...table, fileColumn: null })
  const retyped = retypedColumns(stored, after)

  const reread = new Map<SourceRecord, ReadPart>()
  const batches: Batch[] = []
  for (const { mode, files: sources } of table.batches) {
    const loaded = []
    for (const source of sources) {
      const file = await withColumnsRetyped(context, source, retyped)
      if (file) reread.set(source, file)
      loaded.push({ name: nameOfSource(source), table: file?.table ?? (await context.sourceTable(source)) })
    }
    batches.push({ mode, files: loaded })
  }
  const before = reread.size > 0 ? assembleFiles(batches, null) : stored
  return { definition, tableIndex, files, newFiles, warnings, retyped, reread, batches, before, after }
}

// Reads files into tables, and stores each as a version of a dataset.
import type { DatasetSummary, Reading } from '#contract/library'
import type { Choices } from '#core/defaults/decide'
import { MarginError } from '#core/errors'
import { withFormulas } from '#core/formulas/compute'
import type { ReadOptions } from '#core/table/read-options'
import { type Table, tableFormulas } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { stage, type Work } from '#core/work'
import { checkSize, readTable } from '#files/read/read-table'
import type { Source } from '#files/read/bytes/source'
import { bytesOf, encodeColumn, headerOf, type ColumnHeader } from '#library/column-codec'
import type { Destination, Origin } from '#library/datasets'
import type { JobContext } from './context'
import { askMain } from './main-link'
import { storeBlob } from './store-blob'
import { storedFile, storeFile } from './stored-file'

/** The share of an import's progress bar for reading. The rest is for storing. */
const READING_SHARE = 0.9

export async function importDataset(
  context: JobContext,
  { name, choice }: { name: string; choice?: Choices },
  source: Source,
  options: ReadOptions
): Promise<DatasetSummary> {
  checkSize(source)
  // The file's bytes are stored while it is read. If the reading fails, the storing is abandoned and awaited.
  const abandon = new AbortController()
  const storing = storeFile(source, abandon.signal)
  const storingSettled = storing.catch(() => undefined)
  try {
    const { table, reading } = await readWithProgress(source, options, context.work)
    const origin = {
      fileBlob: await storing,
      fileBytes: source.size,
      fileRowCount: table.rowCount,
      subsetBlob: null
    }
    return await storeVersion(context, { name, choices: choice }, { table, origin, reading })
  } finally {
    abandon.abort()
    await storingSettled
  }
}

export async function rereadDataset(
  context: JobContext,
  datasetId: number,
  options: ReadOptions
): Promise<DatasetSummary> {
  const { versionId } = context.library.datasets.get(datasetId)
  const previous = context.library.datasets.version(versionId)
  const { fileBlob, fileBytes, fileRowCount, subsetBlob } = previous
  const { source, rows, options: appliedOptions } = storedFile(context.library, versionId, options)
  const { table, reading } = await readWithProgress(source, appliedOptions, context.work)
  if (rows && table.rowCount !== fileRowCount) {
    throw new MarginError(
      'subset-rows-moved',
      'This dataset is a subset, and that choice changes which rows its file has. Make it in the full dataset, and filter again.'
    )
  }
  const origin = { fileBlob, fileBytes, fileRowCount: table.rowCount, subsetBlob }
  const newTable = withFormulas(rows ? takeRows(table, rows) : table, tableFormulas(previous.columns))
  return storeVersion(
    context,
    { datasetId },
    {
      table: newTable,
      origin,
      reading: {
        ...reading,
        options,
        joined: previous.reading.joined
      }
    }
  )
}

/** Makes some rows of a version into a new dataset. It shares the file's bytes, so its types can still be changed. */
export async function storeSubset(
  context: JobContext,
  destination: Destination,
  versionId: number,
  rows: Int32Array
): Promise<DatasetSummary> {
  if (rows.length === 0)
    throw new MarginError('no-rows', 'No rows match, so there is nothing to make a dataset of.')
  const { fileBlob, fileBytes, fileRowCount, reading } = context.library.datasets.version(versionId)
  const parent = await context.table(versionId)
  const table = withFormulas(takeRows(parent, rows), tableFormulas(parent.columns))
  // A subset stores row numbers of the file. If the parent is also a subset, they are mapped through its row list.
  const parentFileRows = storedFile(context.library, versionId).rows
  const fileRows = parentFileRows ? rows.map((row) => parentFileRows[row]) : rows
  const subsetBlob = await storeBlob([bytesOf(fileRows)])
  return storeVersion(context, destination, {
    table,
    origin: { fileBlob, fileBytes, fileRowCount, subsetBlob },
    reading
  })
}

async function readWithProgress(
  source: Source,
  options: ReadOptions,
  work: Work
): Promise<{ table: Table; reading: Reading }> {
  const { table, detected, warnings } = await readTable(source, options, stage(work, 0, READING_SHARE))
  return { table, reading: { fileName: source.name, options, detected, warnings } }
}

export async function storeVersion(
  context: JobContext,
  destination: Destination,
  { table, origin, reading }: { table: Table; origin: Origin; reading: Reading }
): Promise<DatasetSummary> {
  const work = stage(context.work, READING_SHARE, 1)
  const columns: ColumnHeader[] = []
  async function* encodeColumns(): AsyncGenerator<Uint8Array> {
    for (const column of table.columns) {
      work.report({ message: 'Storing the table', fraction: columns.length / table.columns.length })
      await work.checkpoint()
      columns.push(headerOf(column))
      yield* encodeColumn(column)
    }
  }
  const tableBlob = await storeBlob(encodeColumns())
  const version = { ...origin, rowCount: table.rowCount, tableBlob, columns, reading }
  const dataset = await askMain('addVersion', destination, version)
  // Caches the table, because the window will ask for it next.
  await context.table(dataset.versionId, table)
  return dataset
}

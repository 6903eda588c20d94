import { type OutputFormat, outputFormatDetails } from '#core/table/output-formats'
import { type Cell, cellAt, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { type WriteOptions, writeSafely } from '../write-safely'
import { csvText, type RowBatches } from './csv'
import { xlsxBytes } from './xlsx'

const CELLS_IN_A_BATCH = 50_000

/** Returns a table's names and then its rows, with dates as ISO text and missing values empty. */
export async function* tableRows({ columns, rowCount }: Table, work: Work): AsyncGenerator<Cell[][]> {
  yield [columns.map(({ name }) => name)]
  const batchRows = Math.ceil(CELLS_IN_A_BATCH / columns.length)
  for (let first = 0; first < rowCount; first += batchRows) {
    work.report({ message: 'Writing the rows', fraction: first / rowCount })
    await work.checkpoint()
    yield Array.from({ length: Math.min(batchRows, rowCount - first) }, (_, row) =>
      columns.map((column) => cellAt(column, first + row))
    )
  }
}

export function encodeRowsAs(format: OutputFormat, batches: RowBatches): AsyncIterable<string | Uint8Array> {
  const output = outputFormatDetails[format]
  return output.extension === 'xlsx' ? xlsxBytes(batches) : csvText(batches, output.dialect)
}

/** Streams rows into a file atomically. After a failure, no partial file is left. */
export function writeRows(
  path: string,
  format: OutputFormat,
  batches: RowBatches,
  options?: WriteOptions
): Promise<void> {
  return writeSafely(path, encodeRowsAs(format, batches), options)
}

import {
  cellTypeOf,
  type OutputFormat,
  outputFormatDetails,
  type OutputRows
} from '#core/table/output-formats'
import { type Cell, cellAt, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { type WriteOptions, writeSafely } from '../write-safely'
import { csvText } from './csv'

const CELLS_IN_A_BATCH = 50_000

/** Returns a table's rows, with dates as ISO text and missing values empty. */
export function tableRows({ columns, rowCount }: Table, work: Work): OutputRows {
  async function* batches(): AsyncGenerator<Cell[][]> {
    const batchRows = Math.ceil(CELLS_IN_A_BATCH / columns.length)
    for (let first = 0; first < rowCount; first += batchRows) {
      work.report({ message: 'Writing the rows', fraction: first / rowCount })
      await work.checkpoint()
      yield Array.from({ length: Math.min(batchRows, rowCount - first) }, (_, row) =>
        columns.map((column) => cellAt(column, first + row))
      )
    }
  }
  return { names: columns.map(({ name }) => name), types: columns.map(cellTypeOf), batches: batches() }
}

/** The writers of binary formats are loaded only when they are needed, so that the command starts fast. */
export async function* encodeRowsAs(
  format: OutputFormat,
  rows: OutputRows
): AsyncGenerator<string | Uint8Array> {
  const output = outputFormatDetails[format]
  if (output.extension === 'csv') yield* csvText(rows, output.dialect)
  else if (output.extension === 'xlsx') yield* (await import('./xlsx')).xlsxBytes(rows)
  else yield* (await import('./parquet')).parquetBytes(rows)
}

/** Streams rows into a file atomically. After a failure, no partial file is left. */
export function writeRows(
  path: string,
  format: OutputFormat,
  rows: OutputRows,
  options?: WriteOptions
): Promise<void> {
  return writeSafely(path, encodeRowsAs(format, rows), options)
}

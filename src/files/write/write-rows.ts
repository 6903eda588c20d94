import type { TableFormat } from '#core/table/table-format'
import { type WriteOptions, writeSafely } from '../write-safely'
import { csvDialects, csvText, type RowBatches } from './csv'
import { xlsxBytes } from './xlsx'

export function encodeRowsAs(format: TableFormat, batches: RowBatches): AsyncIterable<string | Uint8Array> {
  return format === 'xlsx' ? xlsxBytes(batches) : csvText(batches, csvDialects[format])
}

/** Streams rows into a file: all of them or, after any failure, nothing. */
export function writeRows(
  path: string,
  format: TableFormat,
  batches: RowBatches,
  options?: WriteOptions
): Promise<void> {
  return writeSafely(path, encodeRowsAs(format, batches), options)
}

import { MarginError } from '#core/errors'
import { counted, quoted } from '#core/phrases'

/** docs/reference/import.md states the main ones. Bytes, rows and cells bound a table in memory, not a file to score. */
export const limits = {
  bytes: 8e9,
  rows: 15_000_000,
  columns: 20_000,
  cells: 300_000_000,
  /** This bounds the memory that the distinct cells of text take. */
  textBytes: 2e9,
  cellLength: 1_000_000,
  lineLength: 16_000_000,
  /** A workbook's shared text is held in memory while its rows are read. */
  workbookText: 500e6,
  /** This bounds a part that is read whole, such as the styles. */
  workbookPart: 50e6,
  parquetFooter: 100e6,
  /** A Parquet file's row group is held in memory, as it is stored, while its rows are read. */
  rowGroupBytes: 2e9,
  archiveFiles: 5000,
  /** No table packs this tightly. Archives that unpack to less than `smallArchive` are let through. */
  packingRatio: 400,
  smallArchive: 200e6
}

/** `excess` goes on from the file's name, as in "has over 20,000 columns". `wayOut` is a sentence without its full stop. */
export function tooLarge(name: string, excess: string, wayOut: string): MarginError {
  return new MarginError(
    'too-large',
    `${quoted(name)} ${excess}, which is more than Margin reads. ${wayOut}.`
  )
}

export function checkColumnCount(name: string, count: number, wayOut: string): void {
  if (count > limits.columns) throw tooLarge(name, `has over ${counted(limits.columns, 'column')}`, wayOut)
}

/** What a table of this size has too much of, if anything. */
export function excessOf(rows: number, columns: number): string | null {
  if (rows > limits.rows) return `over ${counted(limits.rows, 'row')}`
  return rows * columns > limits.cells ? `over ${counted(limits.cells, 'cell')}` : null
}

/** Refuses a decompression bomb. */
export function checkPacking(
  name: string,
  packedBytes: number,
  unpackedBytes: number,
  wayOut = 'If it really holds a table, unpack it and import that'
): void {
  if (unpackedBytes > limits.smallArchive && unpackedBytes > limits.packingRatio * packedBytes)
    throw tooLarge(name, `unpacks to over ${limits.packingRatio} times its size`, wayOut)
}

import { MarginError } from '#core/errors'
import { counted, quoted } from '#core/phrases'

/**
 * The size limits for input files. docs/reference/import.md lists the main ones. `bytes`, `rows` and `cells` apply to
 * tables that are loaded into memory, and not to files that are scored.
 */
export const limits = {
  bytes: 8e9,
  rows: 15_000_000,
  columns: 20_000,
  cells: 300_000_000,
  /** The memory for distinct text cells. */
  textBytes: 2e9,
  cellLength: 1_000_000,
  lineLength: 16_000_000,
  /** A workbook's shared text is held in memory while its rows are read. */
  workbookText: 500e6,
  /** The size of a workbook part that is read whole, such as the styles. */
  workbookPart: 50e6,
  parquetFooter: 100e6,
  /** The compressed size of a Parquet row group, which is held in memory while its rows are read. */
  rowGroupBytes: 2e9,
  archiveFiles: 5000,
  /** The maximum compression ratio. It is not checked for archives that unpack to less than `smallArchive` bytes. */
  packingRatio: 400,
  smallArchive: 200e6
}

/** `excess` follows the file name, as in "has over 20,000 columns". `advice` is a sentence without its full stop. */
export function tooLarge(name: string, excess: string, advice: string): MarginError {
  return new MarginError(
    'too-large',
    `${quoted(name)} ${excess}, which is more than Margin reads. ${advice}.`
  )
}

export function checkColumnCount(name: string, count: number, advice: string): void {
  if (count > limits.columns) throw tooLarge(name, `has over ${counted(limits.columns, 'column')}`, advice)
}

/** Describes the limit that a table of this size exceeds, or returns null if it is within the limits. */
export function excessOf(rowCount: number, columnCount: number): string | null {
  if (rowCount > limits.rows) return `over ${counted(limits.rows, 'row')}`
  return rowCount * columnCount > limits.cells ? `over ${counted(limits.cells, 'cell')}` : null
}

/** Refuses a decompression bomb. */
export function checkPacking(
  name: string,
  packedBytes: number,
  unpackedBytes: number,
  advice = 'If it really holds a table, unpack it and import that'
): void {
  if (unpackedBytes > limits.smallArchive && unpackedBytes > limits.packingRatio * packedBytes)
    throw tooLarge(name, `unpacks to over ${limits.packingRatio} times its size`, advice)
}

/** A cell as stored in its file: text, or a number if the format can store numbers. */
export type FileCell = string | number

/** Rows of cells, each with the line of the file where it starts. */
export interface Batch<Content = string> {
  rows: Content[][]
  lines: number[]
  /** Set if `rows` are the text of cells that the file may store as numbers. These are those cells. */
  storedRows?: FileCell[][]
}

/** Rows of a table, each with one cell for each column. */
export interface RowBatch<Content = string> extends Batch<Content> {
  /** The indexes in this batch of the rows that had too few or too many cells. */
  ragged: number[]
  /** The ragged rows in which an extra separator may have moved values into the wrong columns. */
  shifted?: number[]
  /** How much of the file has been read, from 0 to 1. */
  fraction: number
}

/** Converts a cell to CSV text. Huge numbers get an exponent, so that they are not mistaken for long identifiers. */
export function cellText(cell: FileCell): string {
  if (typeof cell === 'string') return cell
  return Math.abs(cell) > Number.MAX_SAFE_INTEGER ? cell.toExponential() : String(cell)
}

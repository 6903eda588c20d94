/** A cell as its file holds it: text as typed, or a number where the format stores numbers. */
export type FileCell = string | number

/** Rows of cells, each with the line of the file where it starts. */
export interface Batch<Content = string> {
  rows: Content[][]
  lines: number[]
}

/** Rows of a table, each with one cell for each column. */
export interface RowBatch<Content = string> extends Batch<Content> {
  /** The rows, by their index here, that had too few or too many cells. */
  ragged: number[]
  /** The ragged rows whose values cannot be placed, because one separator too many has shifted them. */
  shifted?: number[]
  /** How much of the file has been read, from 0 to 1. */
  fraction: number
}

/** The text that means the same in a CSV. An exponent tells a huge number from a long code. */
export function cellText(cell: FileCell): string {
  if (typeof cell === 'string') return cell
  return Math.abs(cell) > Number.MAX_SAFE_INTEGER ? cell.toExponential() : String(cell)
}

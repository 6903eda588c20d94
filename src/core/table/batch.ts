/** A cell as its file holds it: text as typed, or a number where the format stores numbers. */
export type FileCell = string | number

/** Rows of cells, each with the line of the file where it starts. */
export interface Batch<Held = string> {
  rows: Held[][]
  lines: number[]
}

/** Rows of a table, each with one cell for each column. */
export interface RowBatch<Held = string> extends Batch<Held> {
  /** The rows, by their index here, that had too few or too many cells. */
  ragged: number[]
  /** Those of them whose values cannot be placed, because a separator too many has shifted them. */
  shifted?: number[]
  /** How much of the file has been read, from 0 to 1. */
  fraction: number
}

/** The text that means the same in a CSV. An exponent tells a huge number from a long code. */
export function cellText(cell: FileCell): string {
  if (typeof cell === 'string') return cell
  return Math.abs(cell) > Number.MAX_SAFE_INTEGER ? cell.toExponential() : String(cell)
}

import { cellText, type FileCell, type RowBatch } from '#core/table/batch'
import type { Detected, ReadWarning } from '#core/table/read-options'

export type GridBatch = Omit<RowBatch<FileCell>, 'ragged'>

/** One pass over a grid. Its warnings and encoding are final once the batches have ended. */
export interface GridPass {
  batches: AsyncIterable<GridBatch>
  warnings(): ReadWarning[]
  encoding(): string | null
}

/** A text file or a sheet as rows of cells, before anything is known about where the table lies. */
export interface Grid extends Pick<Detected, 'separator' | 'quote'> {
  name: string
  /** If the file holds several grids, these are this one's name and all their names. */
  sheet?: string
  sheets?: string[]
  read(): GridPass
}

/** A footer has at most this many rows, so that many are held back until the file's end. */
export const MAX_FOOTER_ROWS = 12

/** A row that has been read, but not yet handed on as data. */
export interface PendingRow {
  row: FileCell[]
  line: number
  /** The blank lines just above it. Blank lines count only once a row follows them. */
  blanksAbove: { firstLine: number; count: number }
}

/** A grid that is not delimited text is a workbook's sheet. */
export function isDelimited(grid: Grid): boolean {
  return grid.separator !== null
}

export function isBlank(row: FileCell[]): boolean {
  for (const cell of row) if (typeof cell === 'number' || (cell !== '' && cell.trim() !== '')) return false
  return true
}

export function filledCells(row: FileCell[]): string[] {
  return row.map((cell) => cellText(cell).trim()).filter((cell) => cell !== '')
}

/** The commonest value, or 0 if there are none. In a tie, it is the first to reach that count. */
export function commonest(values: number[]): number {
  const counts = new Map<number, number>()
  let best = values[0] ?? 0
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1
    counts.set(value, count)
    if (count > (counts.get(best) ?? 0)) best = value
  }
  return best
}

/** Returns a cell the line ends that it would have in a text file, so that it is the same level in every format. */
export function withPlainLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r+\n?/g, '\n') : text
}

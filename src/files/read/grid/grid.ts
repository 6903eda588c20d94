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
  /** If the file has several sheets, `sheet` is the name of this one and `sheets` lists all the names. */
  sheet?: string
  sheets?: string[]
  /** The sheets that are neither hidden nor documentation. */
  visibleSheets?: string[]
  read(): GridPass
}

/** The maximum size of a footer, and therefore the number of rows that the reader buffers. */
export const MAX_FOOTER_ROWS = 12

/** A row that has been read, but not yet yielded as data. */
export interface PendingRow {
  row: FileCell[]
  line: number
  /** The blank lines directly above the row. Blank lines at the end of a file are ignored. */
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

/** The most frequent value, or 0 for an empty list. In a tie, the value that reached the count first wins. */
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

/** Normalises line ends to LF, so that a multi-line cell gives the same level in every file format. */
export function withPlainLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r+\n?/g, '\n') : text
}

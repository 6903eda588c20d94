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
  /** Where the file holds several grids: this one's name, and all their names. */
  sheet?: string
  sheets?: string[]
  read(): GridPass
}

/** Else it is a workbook's sheet. */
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

/** The commonest value; of equally common ones, the first to reach that count. */
export function commonest(values: number[]): number {
  const counts = new Map<number, number>()
  let best = values[0] ?? 0
  for (const value of values) {
    counts.set(value, (counts.get(value) ?? 0) + 1)
    if ((counts.get(value) ?? 0) > (counts.get(best) ?? 0)) best = value
  }
  return best
}

import type { Batch } from '#core/table/collect'
import type { Detected, ReadWarning } from '#core/table/read-options'

export interface GridBatch extends Batch {
  /** How much of the file has been read, from 0 to 1. */
  fraction: number
}

/** One pass over a grid. Its warnings and encoding are final once the batches have ended. */
export interface GridPass {
  batches: AsyncIterable<GridBatch>
  warnings(): ReadWarning[]
  encoding(): string | null
}

/** A text file or a sheet as rows of cells, before anything is known about where the table lies. */
export interface Grid extends Pick<Detected, 'format' | 'sheets' | 'sheet' | 'separator' | 'quote'> {
  name: string
  /** The passes end before the file does, so their last rows are no footer. */
  partial?: () => boolean
  read(): GridPass
}

export function isBlank(row: string[]): boolean {
  for (const cell of row) if (cell !== '' && cell.trim() !== '') return false
  return true
}

export function filledCells(row: string[]): string[] {
  return row.map((cell) => cell.trim()).filter((cell) => cell !== '')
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

/** A workbook's sheet, or a file within an archive. */
export interface Sheet {
  name: string
  hidden: boolean
  open(): Promise<Omit<Grid, 'format' | 'sheets' | 'sheet'>>
}

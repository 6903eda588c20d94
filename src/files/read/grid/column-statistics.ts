// The statistics of a table's columns, against which a row under the table can be checked.
import type { FileCell } from '#core/table/batch'
import { parseNumber } from '#core/table/parse-number'
import { type DecimalMark, decimalMarks } from '#core/table/read-options'

/** Some rows of the file, a batch at a time. Going through them takes another pass over the file. */
export type RowStream = AsyncIterable<FileCell[][]>

/** A row is checked in at most this many columns. */
export const MAX_COLUMNS_CHECKED = 20

/** One column's numbers so far. The mean and the squared deviations follow Welford's recurrence. */
export class RunningStatistics {
  count = 0
  sum = 0
  mean = 0
  min = Infinity
  max = -Infinity
  private squaredDeviations = 0

  add(value: number): void {
    if (Number.isNaN(value)) return
    this.count++
    this.sum += value
    const step = value - this.mean
    this.mean += step / this.count
    this.squaredDeviations += step * (value - this.mean)
    this.min = Math.min(this.min, value)
    this.max = Math.max(this.max, value)
  }

  get sampleDeviation(): number {
    return Math.sqrt(this.squaredDeviations / (this.count - 1))
  }

  get populationDeviation(): number {
    return Math.sqrt(this.squaredDeviations / this.count)
  }
}

/** The statistics of some columns, as they come out under one decimal mark. */
export interface StatisticsByMark {
  mark: DecimalMark
  /** It is indexed by the column's place in the row. */
  byColumn: RunningStatistics[]
}

/** The decimal mark is not yet known when a footer is judged, so this gives the statistics under each. */
export async function columnStatistics(
  columns: number[],
  batches: RowStream,
  isIncluded: (row: FileCell[]) => boolean = () => true
): Promise<StatisticsByMark[]> {
  const results = decimalMarks.map((mark): StatisticsByMark => ({ mark, byColumn: [] }))
  for (const { byColumn } of results) for (const column of columns) byColumn[column] = new RunningStatistics()
  for await (const rows of batches)
    for (const row of rows.filter(isIncluded))
      for (const { mark, byColumn } of results)
        for (const column of columns) byColumn[column].add(parseNumber(row[column] ?? '', mark))
  return results
}

/** The first columns in which a row has a number. */
export function numberColumnsOf(row: string[]): number[] {
  const columns = [...row.keys()].filter((column) => !Number.isNaN(parseNumber(row[column])))
  return columns.slice(0, MAX_COLUMNS_CHECKED)
}

const FLOATING_POINT_TOLERANCE = 1e-9
/** Rounding moves a figure by half a unit of its last decimal. The rest is for the error of the arithmetic. */
const ROUNDING_TOLERANCE = 0.501

/** Whether a cell is this figure, rounded to the decimals that the cell shows. A whole number must be exact. */
export function showsFigure(cell: string, mark: DecimalMark, figure: number): boolean {
  const value = parseNumber(cell, mark)
  const decimals = String(value).split('.')[1]?.length ?? 0
  const rounding = decimals > 0 ? ROUNDING_TOLERANCE * 10 ** -decimals : 0
  return Math.abs(value - figure) <= Math.max(FLOATING_POINT_TOLERANCE * Math.abs(figure), rounding)
}

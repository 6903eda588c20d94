// Computes column statistics, to check whether a row below a table is a total or another summary.
import type { FileCell } from '#core/table/batch'
import { parseNumber } from '#core/table/parse-number'
import { type DecimalMark, decimalMarks } from '#core/table/read-options'

/** Rows of the file, in batches. Iterating over them reads the file again. */
export type RowStream = AsyncIterable<FileCell[][]>

/** The maximum number of columns in which a row is checked. */
export const MAX_COLUMNS_CHECKED = 20

/** Running statistics of one column. The mean and the squared deviations use Welford's algorithm. */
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

/** The statistics of some columns, when parsed with one decimal mark. */
export interface StatisticsByMark {
  mark: DecimalMark
  /** Indexed by column. Columns that were not requested have no entry. */
  byColumn: RunningStatistics[]
}

/** Computes the statistics for both decimal marks, because the mark is not yet known when the footer is checked. */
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
/**
 * Rounding changes a value by up to half a unit of its last decimal. The extra 0.001 allows for floating-point error.
 */
const ROUNDING_TOLERANCE = 0.501

/** Whether a cell equals `expected`, rounded to the cell's number of decimals. A whole number must match exactly. */
export function equalsRounded(cell: string, mark: DecimalMark, expected: number): boolean {
  const value = parseNumber(cell, mark)
  const decimals = String(value).split('.')[1]?.length ?? 0
  const rounding = decimals > 0 ? ROUNDING_TOLERANCE * 10 ** -decimals : 0
  return Math.abs(value - expected) <= Math.max(FLOATING_POINT_TOLERANCE * Math.abs(expected), rounding)
}

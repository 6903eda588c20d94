import { valuesAt } from '../numeric/arrays'
import { sampleRows, seededRandom } from '../numeric/random'
import type { ValueColumn } from '../table/table'
import type { Work } from '../work'
import { orderOf } from './sort-rows'

export const correlationMethods = ['pearson', 'spearman'] as const
export type CorrelationMethod = (typeof correlationMethods)[number]

const MAX_SAMPLE_ROWS = 20_000
const MIN_SHARED_ROWS = 3

export interface Correlations {
  names: string[]
  /**
   * The symmetric correlation matrix. An entry is NaN if fewer than three rows have both values, or if either
   * column is constant on those rows.
   */
  values: number[][]
  /** The number of rows in the sample that the correlations were computed on. */
  rows: number
}

/** Correlates each pair of columns on the rows that have both values. */
export async function correlationsOf(
  columns: ValueColumn[],
  allRows: Int32Array,
  method: CorrelationMethod,
  work: Work
): Promise<Correlations> {
  const rows = sampleRows(allRows, MAX_SAMPLE_ROWS, seededRandom(0, 'correlations'))
  const samples = columns.map(({ values }) => valuesAt(values, rows))
  const orders = method === 'spearman' ? samples.map((values) => orderOf(values)) : null

  function correlate(first: number, second: number): number {
    if (!orders) return pearson(samples[first], samples[second])
    // Spearman's correlation is Pearson's correlation of the ranks.
    return pearson(
      ranksOnSharedRows(samples[first], orders[first], samples[second]),
      ranksOnSharedRows(samples[second], orders[second], samples[first])
    )
  }

  const values = columns.map(() => columns.map(() => NaN))
  for (let first = 0; first < columns.length; first++) {
    work.report({ message: 'Correlating', fraction: (first / columns.length) ** 2 })
    await work.checkpoint()
    for (let second = 0; second <= first; second++) {
      const correlation = correlate(first, second)
      values[first][second] = correlation
      values[second][first] = correlation
    }
  }
  return { names: columns.map(({ name }) => name), values, rows: rows.length }
}

/**
 * Computes Pearson's correlation in one pass. The first complete pair of values is subtracted from all the
 * others, which keeps the sums precise far from zero, and makes a constant column's sums exactly 0.
 */
function pearson(xs: Float64Array, ys: Float64Array): number {
  const origin = xs.findIndex((x, at) => !Number.isNaN(x + ys[at]))
  let count = 0
  let sumX = 0
  let sumY = 0
  let sumXX = 0
  let sumYY = 0
  let sumXY = 0
  for (let at = Math.max(0, origin); at < xs.length; at++) {
    const x = xs[at] - xs[origin]
    const y = ys[at] - ys[origin]
    if (Number.isNaN(x + y)) continue
    count++
    sumX += x
    sumY += y
    sumXX += x * x
    sumYY += y * y
    sumXY += x * y
  }
  const spread = Math.sqrt(sumXX - sumX ** 2 / count) * Math.sqrt(sumYY - sumY ** 2 / count)
  if (count < MIN_SHARED_ROWS || !(spread > 0)) return NaN
  const correlation = (sumXY - (sumX * sumY) / count) / spread
  return Math.max(-1, Math.min(1, correlation))
}

/** Ranks `values` among the rows where `other` has a value too. Tied values get their average rank. */
function ranksOnSharedRows(values: Float64Array, order: Int32Array, other: Float64Array): Float64Array {
  const shared = order.filter((at) => !Number.isNaN(values[at] + other[at]))
  const ranks = new Float64Array(values.length).fill(NaN)
  for (let first = 0, end = 0; first < shared.length; first = end) {
    while (end < shared.length && values[shared[end]] === values[shared[first]]) end++
    for (let at = first; at < end; at++) ranks[shared[at]] = (first + end) / 2
  }
  return ranks
}

import { valuesAt } from '../numeric/arrays'
import { sampleRows, seededRandom } from '../numeric/random'
import type { ValueColumn } from '../table/table'
import type { Work } from '../work'
import { orderOf } from './sort-rows'

export const correlationMethods = ['pearson', 'spearman'] as const
export type CorrelationMethod = (typeof correlationMethods)[number]

const MOST_ROWS = 20_000

export interface Correlations {
  names: string[]
  /** Symmetric. NaN where a pair shares under three rows, or one of the two is constant on them. */
  values: number[][]
  /** How many rows were looked at. */
  rows: number
}

/** Each pair is judged on the rows that have both values. */
export async function correlationsOf(
  columns: ValueColumn[],
  allRows: Int32Array,
  method: CorrelationMethod,
  work: Work
): Promise<Correlations> {
  const rows = sampleRows(allRows, MOST_ROWS, seededRandom(0, 'correlations'))
  const cells = columns.map(({ values }) => valuesAt(values, rows))
  const orders = method === 'spearman' ? cells.map((values) => orderOf(values)) : null
  const side = (own: number, other: number): Float64Array =>
    orders ? ranksBeside(cells[own], orders[own], cells[other]) : cells[own]
  const values = columns.map(() => columns.map(() => NaN))
  for (let first = 0; first < columns.length; first++) {
    work.report({ message: 'Correlating', fraction: (first / columns.length) ** 2 })
    await work.checkpoint()
    for (let second = 0; second <= first; second++)
      values[first][second] = values[second][first] = pearson(side(first, second), side(second, first))
  }
  return { names: columns.map(({ name }) => name), values, rows: rows.length }
}

/** Sums are taken about the first pair, which keeps their digits and makes a constant's exactly 0. */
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
  return count < 3 || !(spread > 0)
    ? NaN
    : Math.max(-1, Math.min(1, (sumXY - (sumX * sumY) / count) / spread))
}

/** Ranks among the rows where `other` has a value too. Equal values share the middle of their ranks. */
function ranksBeside(values: Float64Array, order: Int32Array, other: Float64Array): Float64Array {
  const shared = order.filter((at) => !Number.isNaN(values[at] + other[at]))
  const ranks = new Float64Array(values.length).fill(NaN)
  for (let first = 0, end = 0; first < shared.length; first = end) {
    while (end < shared.length && values[shared[end]] === values[shared[first]]) end++
    for (let at = first; at < end; at++) ranks[shared[at]] = (first + end) / 2
  }
  return ranks
}

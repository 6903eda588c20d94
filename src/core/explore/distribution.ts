import { meanOf, quantile } from '../numeric/statistics'
import { type Column, hasLevels, type ValueColumn } from '../table/table'
import type { ExploredRows } from './explored-rows'
import { byCategory, byHistogramBin, byTarget, type Grouping, type GroupLabels } from './groupings'

export interface Spread {
  least: number
  /** The first and third quartiles. */
  lower: number
  upper: number
  median: number
  mean: number
  most: number
  /** The sample standard deviation; NaN for one value. */
  deviation: number
}

export interface DistributionCounts {
  bars: GroupLabels
  groups: GroupLabels
  /** By group, then by bar. Any gaps make one more bar. */
  counts: number[][]
  /** By group. A spread is null for levels, and where there are only gaps. */
  summaries: { rows: number; gaps: number; spread: Spread | null }[]
}

export function distributionOf(column: Column, explored: ExploredRows): DistributionCounts {
  const { labels: groups, groupOf } = byTarget(explored)
  const { labels: bars, groupOf: barOf } = barsOf(column, explored)
  const counts = Array.from({ length: groups.count }, () => new Array<number>(bars.count + 1).fill(0))
  for (const row of explored.rows) {
    const bar = barOf(row)
    counts[groupOf(row)][bar < 0 ? bars.count : bar]++
  }
  const gaps = counts.map((own) => own[bars.count])
  const sizes = counts.map((own) => own.reduce((sum, count) => sum + count))
  const present = sizes.map((size, group) => size - gaps[group])
  const spreads =
    bars.code === 'bins' && !hasLevels(column) ? spreadsOf(column, explored.rows, groupOf, present) : []
  return {
    bars,
    groups,
    counts: gaps.some(Boolean) ? counts : counts.map((own) => own.slice(0, -1)),
    summaries: sizes.map((rows, group) => ({ rows, gaps: gaps[group], spread: spreads[group] ?? null }))
  }
}

/** The rows behind one bar of `distributionOf`. */
export function rowsInBar(column: Column, explored: ExploredRows, bar: number): Int32Array {
  const { labels, groupOf } = barsOf(column, explored)
  return explored.rows.filter((row) => groupOf(row) === (bar === labels.count ? -1 : bar))
}

function barsOf(column: Column, explored: ExploredRows): Grouping {
  return byCategory(column, explored) ?? byHistogramBin(column as ValueColumn, explored.rows)
}

function spreadsOf(
  { values }: ValueColumn,
  rows: Int32Array,
  groupOf: (row: number) => number,
  sizes: number[]
): (Spread | null)[] {
  const byGroup = sizes.map((size) => new Float64Array(size))
  const filled = new Int32Array(sizes.length)
  for (const row of rows) {
    if (Number.isNaN(values[row])) continue
    const group = groupOf(row)
    byGroup[group][filled[group]++] = values[row]
  }
  return byGroup.map((own) => (own.length > 0 ? spreadOf(own.sort()) : null))
}

function spreadOf(sorted: Float64Array): Spread {
  const mean = meanOf(sorted)
  const squares = sorted.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  return {
    least: sorted[0],
    lower: quantile(sorted, 0.25),
    upper: quantile(sorted, 0.75),
    median: quantile(sorted, 0.5),
    mean,
    most: sorted[sorted.length - 1],
    deviation: Math.sqrt(squares / (sorted.length - 1))
  }
}

// Computes the bar counts and summary statistics for the chart of one column's distribution.
import { meanOf, quantile } from '../numeric/statistics'
import { type Column, hasLevels, type ValueColumn } from '../table/table'
import type { ExploredRows } from './explored-rows'
import {
  groupByCategory,
  groupByHistogramBin,
  groupByTarget,
  type Grouping,
  type GroupLabels,
  NO_GROUP
} from './groupings'

export interface SummaryStatistics {
  min: number
  lowerQuartile: number
  median: number
  upperQuartile: number
  max: number
  mean: number
  /** The sample standard deviation. NaN for a single value. */
  deviation: number
}

export interface GroupSummary {
  rows: number
  missing: number
  /** Null for a column of levels, and for a group in which every value is missing. */
  statistics: SummaryStatistics | null
}

export interface DistributionCounts {
  bars: GroupLabels
  groups: GroupLabels
  /** Row counts, as `counts[group][bar]`. If any values are missing, an extra last bar counts them. */
  counts: number[][]
  /** One summary for each group. */
  summaries: GroupSummary[]
}

/** Counts the rows in each bar of a column's chart, by class or by quarter of a numeric target. */
export function distributionOf(column: Column, explored: ExploredRows): DistributionCounts {
  const { labels: groups, groupOf } = groupByTarget(explored)
  const { labels: bars, groupOf: barOf } = groupIntoBars(column, explored)
  const missingBar = bars.count
  const counts = Array.from({ length: groups.count }, () => new Array<number>(bars.count + 1).fill(0))
  for (const row of explored.rows) {
    const bar = barOf(row)
    counts[groupOf(row)][bar === NO_GROUP ? missingBar : bar]++
  }

  const missingCounts = counts.map((barCounts) => barCounts[missingBar])
  const rowCounts = counts.map((barCounts) => barCounts.reduce((sum, count) => sum + count))
  const valueCounts = rowCounts.map((rowCount, group) => rowCount - missingCounts[group])
  const isHistogram = bars.code === 'bins' && !hasLevels(column)
  const statistics = isHistogram ? summariseGroups(column, explored.rows, groupOf, valueCounts) : []
  const hasMissing = missingCounts.some((count) => count > 0)
  return {
    bars,
    groups,
    counts: hasMissing ? counts : counts.map((barCounts) => barCounts.slice(0, missingBar)),
    summaries: rowCounts.map((rows, group) => ({
      rows,
      missing: missingCounts[group],
      statistics: statistics[group] ?? null
    }))
  }
}

/** Lists the rows that one bar of `distributionOf` counts. */
export function rowsInBar(column: Column, explored: ExploredRows, bar: number): Int32Array {
  const { labels, groupOf } = groupIntoBars(column, explored)
  const group = bar === labels.count ? NO_GROUP : bar
  return explored.rows.filter((row) => groupOf(row) === group)
}

function groupIntoBars(column: Column, explored: ExploredRows): Grouping {
  return groupByCategory(column, explored) ?? groupByHistogramBin(column as ValueColumn, explored.rows)
}

function summariseGroups(
  { values }: ValueColumn,
  rows: Int32Array,
  groupOf: (row: number) => number,
  valueCounts: number[]
): (SummaryStatistics | null)[] {
  const valuesByGroup = valueCounts.map((size) => new Float64Array(size))
  const filled = new Int32Array(valueCounts.length)
  for (const row of rows) {
    if (Number.isNaN(values[row])) continue
    const group = groupOf(row)
    valuesByGroup[group][filled[group]++] = values[row]
  }
  return valuesByGroup.map((groupValues) => (groupValues.length > 0 ? summarise(groupValues.sort()) : null))
}

function summarise(sorted: Float64Array): SummaryStatistics {
  const mean = meanOf(sorted)
  const sumOfSquares = sorted.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  return {
    min: sorted[0],
    lowerQuartile: quantile(sorted, 0.25),
    upperQuartile: quantile(sorted, 0.75),
    median: quantile(sorted, 0.5),
    mean,
    max: sorted[sorted.length - 1],
    deviation: Math.sqrt(sumOfSquares / (sorted.length - 1))
  }
}

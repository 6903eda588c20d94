// Assigns rows to groups, which become a chart's colours, its bars, or the positions along an axis.
import { valuesAt } from '../numeric/arrays'
import { sampleRows, seededRandom } from '../numeric/random'
import { quantile } from '../numeric/statistics'
import { compareNames } from '../table/compare-names'
import { type Column, MISSING, hasLevels, type LevelColumn, type ValueColumn } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import { type ClassTarget, refuseWithoutTarget } from '../tasks/target'
import { binOf, type Bins, binsOver, type Extent, extentOf, NO_BINS } from './bins'
import type { ExploredRows } from './explored-rows'

/** Describes what each group contains, so that `presentation` can name it. */
export type GroupLabels = { count: number } & (
  | { code: 'all' }
  /** Classes or levels. `others` is the number of remaining levels, which are pooled in one last group. */
  | { code: 'names'; names: string[]; others?: number }
  | { code: 'values'; values: number[] }
  /** Ranges between quartiles. Each cut is the inclusive upper bound of its group. */
  | { code: 'quarters'; cuts: number[] }
  /** Histogram bins. If an end is open, its bin also includes all the values beyond it. */
  | (Bins & { openBelow?: boolean; openAbove?: boolean })
)

export interface Grouping {
  labels: GroupLabels
  /** Returns the index of the row's group, or `NO_GROUP`. */
  groupOf(row: number): number
}

/** A row whose value is missing belongs to no group. */
export const NO_GROUP = -1

const MAX_CATEGORIES = 30
/** A column with at most this number of distinct values gets one segment for each value. */
const MAX_SEGMENT_VALUES = 12
const ROWS_FOR_QUANTILES = 20_000
const MIN_HISTOGRAM_BINS = 12
const MAX_HISTOGRAM_BINS = 60
/** The share of the values at each end that counts as a tail. */
const TAIL_SHARE = 0.005
/** If the tails lengthen the axis by more than this factor, their values go in the first and last bins. */
const MAX_TAIL_STRETCH = 2.5

/** Groups rows by their class, or by the quarter of a numeric target. These groups colour a chart. */
export function groupByTarget({ target, rows }: ExploredRows): Grouping {
  if (!target) return { labels: { code: 'all', count: 1 }, groupOf: () => 0 }
  return byTask(target, {
    classify: groupByClass,
    outliers: refuseWithoutTarget,
    regress: ({ values }) => groupByQuarter(values, rows)
  })
}

/**
 * Groups rows by level or class. Returns null for a column of values, unless it is the target of a
 * classification.
 */
export function groupByCategory(column: Column, { target, rows }: ExploredRows): Grouping | null {
  if (hasClasses(target) && target.name === column.name) return groupByClass(target)
  return hasLevels(column) ? groupByLevel(column, rows) : null
}

/**
 * Makes one group for each integer, so that a scatter plot can add jitter. Returns null unless the column has
 * only integers in a short range.
 */
export function groupByWholeNumber(column: Column, rows: Int32Array): Grouping | null {
  if (column.type !== 'number') return null
  const extent = extentOf(valuesAt(column.values, rows))
  if (!extent?.whole) return null
  const count = extent.max - extent.min + 1
  if (count > MAX_CATEGORIES) return null
  return groupByBin(column.values, { code: 'bins', start: extent.min, width: 1, count, whole: true })
}

/**
 * Splits rows into segments, for computing metrics on each: by level, by value if there are few values, and
 * otherwise at the quartiles.
 */
export function groupBySegment(column: Column, rows: Int32Array): Grouping {
  if (hasLevels(column)) return groupByLevel(column, rows)
  const { values } = column
  const distinct = [...new Set(valuesAt(values, rows))].filter((value) => !Number.isNaN(value))
  if (distinct.length <= MAX_SEGMENT_VALUES) {
    distinct.sort((a, b) => a - b)
    return {
      labels: { code: 'values', values: distinct, count: distinct.length },
      groupOf: (row) => distinct.indexOf(values[row])
    }
  }
  const { labels, groupOf } = groupByQuarter(values, rows, column.type === 'date' ? Math.floor : undefined)
  return { labels, groupOf: (row) => (Number.isNaN(values[row]) ? NO_GROUP : groupOf(row)) }
}

export function groupByHistogramBin({ values }: ValueColumn, rows: Int32Array): Grouping {
  const extent = extentOf(valuesAt(values, rows))
  if (!extent) return groupByBin(values, NO_BINS)
  const sorted = sortedSample(values, rows, 'bins')
  const withoutTails: Extent = {
    whole: extent.whole,
    min: sorted[Math.floor(TAIL_SHARE * sorted.length)],
    max: sorted[Math.ceil((1 - TAIL_SHARE) * sorted.length) - 1]
  }
  const fullWidth = extent.max - extent.min
  const widthWithoutTails = withoutTails.max - withoutTails.min
  const hasLongTails = widthWithoutTails > 0 && fullWidth > MAX_TAIL_STRETCH * widthWithoutTails
  const binCount = Math.min(MAX_HISTOGRAM_BINS, Math.max(MIN_HISTOGRAM_BINS, 2 * Math.sqrt(rows.length)))
  const bins = binsOver(hasLongTails ? withoutTails : extent, binCount)
  const openBelow = hasLongTails && extent.min < bins.start
  const openAbove = hasLongTails && extent.max >= bins.start + bins.count * bins.width
  return groupByBin(values, { ...bins, openBelow, openAbove })
}

function sortedSample(values: Float64Array, rows: Int32Array, randomStream: string): Float64Array {
  const sample = valuesAt(values, sampleRows(rows, ROWS_FOR_QUANTILES, seededRandom(0, randomStream)))
  return sample.filter((value) => !Number.isNaN(value)).sort()
}

function groupByBin(values: Float64Array, labels: GroupLabels & { code: 'bins' }): Grouping {
  return { labels, groupOf: (row) => (Number.isNaN(values[row]) ? NO_GROUP : binOf(labels, values[row])) }
}

function groupByClass({ classes, labels }: ClassTarget): Grouping {
  return { labels: { code: 'names', names: classes, count: classes.length }, groupOf: (row) => labels[row] }
}

/** Cuts the values at their rounded quartiles. Ties can leave fewer than four groups. */
function groupByQuarter(
  values: Float64Array,
  rows: Int32Array,
  round = (cut: number): number => Number(cut.toPrecision(4))
): Grouping {
  const sorted = sortedSample(values, rows, 'quartiles')
  const quartiles = [0.25, 0.5, 0.75].map((share) => round(quantile(sorted, share)))
  const cuts = [...new Set(quartiles)].filter((cut) => cut >= sorted[0] && cut < sorted[sorted.length - 1])
  return {
    labels: { code: 'quarters', cuts, count: cuts.length + 1 },
    groupOf: (row) => cuts.findLastIndex((cut) => values[row] > cut) + 1
  }
}

/**
 * Makes one group for each of the most frequent levels, sorted by name. Any remaining levels share a last
 * group.
 */
function groupByLevel({ codes, levels }: LevelColumn, rows: Int32Array): Grouping {
  const counts = new Int32Array(levels.length)
  const presentCodes: number[] = []
  for (const row of rows) {
    const code = codes[row]
    if (code === MISSING) continue
    if (counts[code] === 0) presentCodes.push(code)
    counts[code]++
  }

  const count = Math.min(presentCodes.length, MAX_CATEGORIES)
  let namedCodes = presentCodes
  if (presentCodes.length > count)
    namedCodes = presentCodes.sort((a, b) => counts[b] - counts[a]).slice(0, count - 1)
  namedCodes.sort((a, b) => compareNames(levels[a], levels[b]))

  const groupOfOthers = namedCodes.length
  const groupByCode = new Int32Array(levels.length).fill(groupOfOthers)
  for (const [group, code] of namedCodes.entries()) groupByCode[code] = group
  const names = namedCodes.map((code) => levels[code])
  return {
    labels: { code: 'names', names, others: presentCodes.length - namedCodes.length, count },
    groupOf: (row) => (codes[row] === MISSING ? NO_GROUP : groupByCode[codes[row]])
  }
}

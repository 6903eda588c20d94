// The ways to put rows in groups: for a chart's colours, its bars, or the places along an axis.
import { valuesAt } from '../numeric/arrays'
import { sampleRows, seededRandom } from '../numeric/random'
import { quantile } from '../numeric/statistics'
import { compareNames } from '../table/compare-names'
import { type Column, MISSING, hasLevels, type LevelColumn, type ValueColumn } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import { type ClassTarget, noTarget } from '../tasks/target'
import { binOf, type Bins, binsOver, extentOf, NO_BINS } from './bins'
import type { ExploredRows } from './explored-rows'

/** What the groups stand for. */
export type GroupLabels = { count: number } & (
  | { code: 'all' }
  /** Classes or levels, and last one group for any `others`. */
  | { code: 'names'; names: string[]; others?: number }
  | { code: 'values'; values: number[] }
  /** Each of the cuts is the last value of a group. */
  | { code: 'quarters'; cuts: number[] }
  /** An open end takes in all the values beyond it. */
  | (Bins & { openBelow?: boolean; openAbove?: boolean })
)

export interface Grouping {
  labels: GroupLabels
  /** −1 for a gap. */
  groupOf(row: number): number
}

const MOST_CATEGORIES = 30
const MOST_VALUES = 12
const ROWS_FOR_QUANTILES = 20_000
const TAIL = 0.005
/** Tails that stretch the axis this many times over are gathered into the end bins. */
const LONG_TAILS = 2.5

/** What colours a chart. */
export function byTarget({ target, rows }: ExploredRows): Grouping {
  if (!target) return { labels: { code: 'all', count: 1 }, groupOf: () => 0 }
  return byTask(target, {
    classify: byClass,
    outliers: noTarget,
    regress: ({ values }) => byQuarter(values, rows)
  })
}

/** Null for a column of values, unless its values are the target's classes. */
export function byCategory(column: Column, { target, rows }: ExploredRows): Grouping | null {
  if (hasClasses(target) && target.name === column.name) return byClass(target)
  return hasLevels(column) ? byLevel(column, rows) : null
}

/** A group for each whole number of a short range, whose points would otherwise hide each other. */
export function byWholeNumber(column: Column, rows: Int32Array): Grouping | null {
  const extent = column.type === 'number' && extentOf(valuesAt(column.values, rows))
  if (!extent || !extent.whole || extent.most - extent.least >= MOST_CATEGORIES) return null
  const count = extent.most - extent.least + 1
  return byBin(column.values, { code: 'bins', start: extent.least, width: 1, count, whole: true })
}

/** For scores by segment: levels, each of a few values, or else quarters. */
export function bySegment(column: Column, rows: Int32Array): Grouping {
  if (hasLevels(column)) return byLevel(column, rows)
  const { values } = column
  const distinct = [...new Set(valuesAt(values, rows))].filter((value) => !Number.isNaN(value))
  if (distinct.length <= MOST_VALUES) {
    distinct.sort((a, b) => a - b)
    return {
      labels: { code: 'values', values: distinct, count: distinct.length },
      groupOf: (row) => distinct.indexOf(values[row])
    }
  }
  const { labels, groupOf } = byQuarter(values, rows, column.type === 'date' ? Math.floor : undefined)
  return { labels, groupOf: (row) => (Number.isNaN(values[row]) ? -1 : groupOf(row)) }
}

export function byHistogramBin({ values }: ValueColumn, rows: Int32Array): Grouping {
  const extent = extentOf(valuesAt(values, rows))
  if (!extent) return byBin(values, NO_BINS)
  const sorted = sortedSample(values, rows, 'bins')
  const body = {
    ...extent,
    least: sorted[Math.floor(TAIL * sorted.length)],
    most: sorted[Math.ceil((1 - TAIL) * sorted.length) - 1]
  }
  const trimmed = body.most > body.least && extent.most - extent.least > LONG_TAILS * (body.most - body.least)
  const bins = binsOver(trimmed ? body : extent, Math.min(60, Math.max(12, 2 * Math.sqrt(rows.length))))
  const openBelow = trimmed && extent.least < bins.start
  const openAbove = trimmed && extent.most >= bins.start + bins.count * bins.width
  return byBin(values, { ...bins, openBelow, openAbove })
}

function sortedSample(values: Float64Array, rows: Int32Array, purpose: string): Float64Array {
  const sample = valuesAt(values, sampleRows(rows, ROWS_FOR_QUANTILES, seededRandom(0, purpose)))
  return sample.filter((value) => !Number.isNaN(value)).sort()
}

function byBin(values: Float64Array, labels: GroupLabels & { code: 'bins' }): Grouping {
  return { labels, groupOf: (row) => (Number.isNaN(values[row]) ? -1 : binOf(labels, values[row])) }
}

function byClass({ classes, labels }: ClassTarget): Grouping {
  return { labels: { code: 'names', names: classes, count: classes.length }, groupOf: (row) => labels[row] }
}

function byQuarter(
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

/** The commonest levels in the order of their names, and then one group for all the others. */
function byLevel({ codes, levels }: LevelColumn, rows: Int32Array): Grouping {
  const counts = new Int32Array(levels.length)
  const met: number[] = []
  for (const row of rows) if (codes[row] !== MISSING && counts[codes[row]]++ === 0) met.push(codes[row])
  const count = Math.min(met.length, MOST_CATEGORIES)
  const shown = met.length > count ? met.sort((a, b) => counts[b] - counts[a]).slice(0, count - 1) : met
  shown.sort((a, b) => compareNames(levels[a], levels[b]))
  const groups = new Int32Array(levels.length).fill(shown.length)
  shown.forEach((code, group) => (groups[code] = group))
  const names = shown.map((code) => levels[code])
  return {
    labels: { code: 'names', names, others: met.length - shown.length, count },
    groupOf: (row) => (codes[row] === MISSING ? -1 : groups[codes[row]])
  }
}

import { sampleRows, seededRandom } from '../numeric/random'
import { type Column, hasLevels, type ValueColumn } from '../table/table'
import { binOf, binsOver, extentOf } from './bins'
import { type Lanes, lanesOf } from './lanes'
import { binWords } from './profile'
import { quantile } from '../numeric/statistics'
import { type Groups, groupsOf, type Scope, valuesAt } from './scope'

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

export interface Distribution {
  /** The bins or levels, and last the gaps if there are any. */
  bars: string[]
  /** The bars are neighbouring ranges. */
  histogram: boolean
  groups: Groups
  /** By group, then by bar. */
  counts: number[][]
  /** By group. A spread is null for levels, and where there are only gaps. */
  summaries: { rows: number; gaps: number; spread: Spread | null }[]
}

const TAIL = 0.005
/** Tails that stretch the axis this many times over are gathered into the end bins. */
const LONG_TAILS = 2.5

export function distributionOf(column: Column, scope: Scope): Distribution {
  const { groups, groupOf } = groupsOf(scope)
  const { names, laneOf, histogram } = barsOf(column, scope)
  const counts = groups.names.map(() => new Array<number>(names.length + 1).fill(0))
  for (const row of scope.rows) {
    const lane = laneOf(row)
    counts[groupOf(row)][lane < 0 ? names.length : lane]++
  }
  const gaps = counts.map((bars) => bars[names.length])
  const sizes = counts.map((bars) => bars.reduce((sum, count) => sum + count))
  const spreads =
    histogram && !hasLevels(column)
      ? spreadsOf(
          column,
          scope.rows,
          groupOf,
          sizes.map((size, group) => size - gaps[group])
        )
      : []
  const bars = gaps.some(Boolean) ? [...names, '(gap)'] : names
  return {
    bars,
    histogram,
    groups,
    counts: counts.map((group) => group.slice(0, bars.length)),
    summaries: sizes.map((rows, group) => ({ rows, gaps: gaps[group], spread: spreads[group] ?? null }))
  }
}

/** The rows behind one bar of `distributionOf`. */
export function rowsInBar(column: Column, scope: Scope, bar: number): Int32Array {
  const { names, laneOf } = barsOf(column, scope)
  const lane = bar === names.length ? -1 : bar
  return scope.rows.filter((row) => laneOf(row) === lane)
}

function barsOf(column: Column, scope: Scope): Lanes & { histogram: boolean } {
  const lanes = lanesOf(column, scope)
  return lanes
    ? { ...lanes, histogram: false }
    : { ...binLanes(column as ValueColumn, scope.rows), histogram: true }
}

function binLanes(column: ValueColumn, rows: Int32Array): Lanes {
  const { values } = column
  const extent = extentOf(valuesAt(values, rows))
  if (!extent) return { names: [], laneOf: () => -1 }
  const sorted = valuesAt(values, sampleRows(rows, 20_000, seededRandom(0, 'bins')))
    .filter((value) => !Number.isNaN(value))
    .sort()
  const body = {
    ...extent,
    least: sorted[Math.floor(TAIL * sorted.length)],
    most: sorted[Math.ceil((1 - TAIL) * sorted.length) - 1]
  }
  const trimmed = body.most > body.least && extent.most - extent.least > LONG_TAILS * (body.most - body.least)
  const bins = binsOver(trimmed ? body : extent, Math.min(60, Math.max(12, 2 * Math.sqrt(rows.length))))
  const start = (bin: number): number => bins.start + bin * bins.width
  const names = Array.from({ length: bins.count }, (_, bin) =>
    binWords(column, start(bin), bins.width, extent.whole)
  )
  const edge = (bin: number): string => binWords(column, start(bin), 0, false)
  if (trimmed && extent.least < start(0)) names[0] = `under ${edge(1)}`
  if (trimmed && extent.most >= start(bins.count)) names[bins.count - 1] = `${edge(bins.count - 1)} and up`
  return { names, laneOf: (row) => (Number.isNaN(values[row]) ? -1 : binOf(bins, values[row])) }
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
  const mean = sorted.reduce((sum, value) => sum + value) / sorted.length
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

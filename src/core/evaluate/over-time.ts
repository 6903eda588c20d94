// What differs for rows that were split by time.
import { NORMAL_95, student95 } from '../numeric/distributions'
import { errorOfMean, independent, type Interval } from '../numeric/intervals'
import { meanAndDeviation, meanOf } from '../numeric/statistics'
import { allRows } from '../table/table'
import {
  leadIn,
  type MetricName,
  metrics,
  metricsFor,
  type MetricValues,
  metricValuesOf
} from '../tasks/metrics'
import type { NumberTarget } from '../tasks/target'
import type { TestedNumbers } from '../tasks/tested'
import type { Measures } from './evaluation'

/** The same rows, each predicted by the target's mean at the time before its own. */
export function atLastValue(
  tested: TestedNumbers,
  { rows, values }: NumberTarget,
  times: Float64Array
): TestedNumbers {
  const dated = rows.filter((row) => !Number.isNaN(times[row]))
  const byTime = [...Map.groupBy(dated, (row) => times[row])].sort(([a], [b]) => a - b)
  const before = new Map(
    byTime.slice(1).map(([time], at) => [time, meanOf(byTime[at][1].map((row) => values[row]))])
  )
  return { ...tested, values: Float64Array.from(tested.rows, (row) => before.get(times[row]) ?? NaN) }
}

export function lastValueMetrics(parts: TestedNumbers[], pooled: TestedNumbers): MetricValues {
  const [each, values] = [parts.map(metricValuesOf), metricValuesOf(pooled)]
  for (const name of metricsFor(pooled.task)) if (!metrics[name].byRow) replaceByMean(values, each, name)
  return values
}

/** Gives the folds' own values. */
function replaceByMean(values: MetricValues, folds: MetricValues[], name: MetricName): Float64Array {
  const own = Float64Array.from(folds.flatMap((fold) => fold[name] ?? []))
  values[name] = own.length > 0 ? meanOf(own) : undefined
  return own
}

/**
 * Pooling periods would count a trend between them as skill. So every baseline, and each metric that compares rows
 * with each other, is the mean of the folds' own. Its interval is Student's over the folds (Ibragimov and Müller,
 * 2010), and at least as wide as the pooled one.
 */
export function withinFolds(pooled: Measures, folds: Measures[]): Measures {
  const within = { ...pooled, intervals: { ...pooled.intervals }, baseline: { ...pooled.baseline } }
  for (const name of metricsFor(pooled.task)) {
    const [value, interval] = [pooled[name], pooled.intervals[name]]
    if (value === undefined) continue
    replaceByMean(
      within.baseline,
      folds.map(({ baseline }) => baseline),
      name
    )
    if (metrics[name].byRow) continue
    const own = replaceByMean(within, folds, name)
    const spread = errorOfMean(own, independent)
    within.intervals[name] = undefined
    if (!interval || own.length === 0) continue
    const reach = (end: number): number =>
      Math.max(Math.abs(end - value), spread ? student95(spread.freedom) * spread.error : 0)
    const [least, most] = metrics[name].range
    within.intervals[name] = [
      Math.max(least, meanOf(own) - reach(interval[0])),
      Math.min(most, meanOf(own) + reach(interval[1]))
    ] satisfies Interval
  }
  const { goal, intervals, baseline } = within
  const beatsBaseline = intervals[goal]?.every((end) => leadIn(goal, end, baseline[goal] ?? NaN) > 0) ?? false
  return { ...within, beatsBaseline }
}

const STRETCHES = 8
/** The squared error of a random walk varies from period to period as a variance of three values does. */
const LEAST_FREEDOM = 3

/** The part of the mean squared error that lasts for whole stretches of time, and the degrees of freedom that it rests on. */
function lastingError(tested: TestedNumbers, times: Float64Array): { meanSquare: number; freedom: number } {
  const order = allRows(tested.rows.length).sort(
    (a, b) => times[tested.rows[a]] - times[tested.rows[b]] || a - b
  )
  const stretches = Array.from({ length: STRETCHES }, (_, stretch) => {
    const own = order.subarray(
      (stretch * order.length) / STRETCHES,
      ((stretch + 1) * order.length) / STRETCHES
    )
    const { mean, deviation } = meanAndDeviation(
      Float64Array.from(own, (at) => tested.values[at] - tested.actual[at])
    )
    return { mean, byChance: deviation ** 2 / (own.length - 1) }
  })
  const squares = meanOf(stretches.map(({ mean }) => mean ** 2))
  const products = meanOf(stretches.slice(1).map(({ mean }, before) => mean * stretches[before].mean))
  const correlation = Math.max(0, products / squares)
  return {
    meanSquare: Math.max(0, squares - meanOf(stretches.map(({ byChance }) => byChance))) || 0,
    freedom: Math.max(LEAST_FREEDOM, (STRETCHES * (1 - correlation)) / (1 + correlation))
  }
}

/**
 * Where a level drifts, the model is too high or too low for long stretches. The tested period shows only one such drift,
 * and the next may be far larger or smaller. The intervals widen to cover that, by the F distribution of two such periods.
 */
export function withRoomForDrift(measures: Measures, tested: TestedNumbers, times: Float64Array): Measures {
  const { rmse, mae, r2 } = measures
  const { meanSquare, freedom } = lastingError(tested, times)
  if (!rmse || !mae || meanSquare === 0) return measures
  const lasting = Math.min(1, meanSquare / rmse ** 2)
  const ratio = Math.exp(NORMAL_95 * Math.sqrt(4 / (freedom - 1)))
  const least = Math.sqrt(1 - lasting + lasting / ratio)
  const most = Math.sqrt(1 - lasting + lasting * ratio)
  const intervals = { ...measures.intervals }
  const widen = (name: MetricName, [low, high]: Interval): void => {
    const own = intervals[name]
    if (own) intervals[name] = [Math.min(own[0], low), Math.max(own[1], high)]
  }
  widen('rmse', [rmse * least, rmse * most])
  widen('mae', [mae * least, mae * most])
  if (r2 !== undefined) widen('r2', [1 - (1 - r2) * most ** 2, 1 - (1 - r2) * least ** 2])
  return { ...measures, intervals }
}

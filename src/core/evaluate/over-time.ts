// What differs for rows that were split by time.
import { student95 } from '../numeric/distributions'
import { errorOfMean, independent, type Interval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import {
  leadIn,
  type MetricName,
  metrics,
  metricsFor,
  type MetricValues,
  metricValuesOf
} from '../tasks/metrics'
import type { NumberTarget } from '../tasks/target'
import type { NumberTestPredictions } from '../tasks/test-predictions'
import type { Measures } from './evaluation'

/** The same rows, each predicted by the target's mean at the time before its own. */
export function atLastValue(
  tested: NumberTestPredictions,
  { rows, values }: NumberTarget,
  times: Float64Array
): NumberTestPredictions {
  const dated = rows.filter((row) => !Number.isNaN(times[row]))
  const byTime = [...Map.groupBy(dated, (row) => times[row])].sort(([a], [b]) => a - b)
  const before = new Map(
    byTime.slice(1).map(([time], at) => [time, meanOf(byTime[at][1].map((row) => values[row]))])
  )
  return { ...tested, values: Float64Array.from(tested.rows, (row) => before.get(times[row]) ?? NaN) }
}

export function lastValueMetrics(
  parts: NumberTestPredictions[],
  pooled: NumberTestPredictions
): MetricValues {
  const each = parts.map(metricValuesOf)
  const values = metricValuesOf(pooled)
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
    const value = pooled[name]
    const interval = pooled.intervals[name]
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

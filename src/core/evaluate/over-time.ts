// The metrics of rows that were split by time: a baseline that repeats the last value, and means over periods.
import { tQuantile95 } from '../numeric/distributions'
import { standardErrorOfMean, independent } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import {
  improvementIn,
  type MetricName,
  metrics,
  metricsFor,
  type MetricValues,
  metricValuesOf
} from '../tasks/metrics'
import type { NumberTarget } from '../tasks/target'
import type { NumberTestPredictions } from '../tasks/test-predictions'
import type { TestMetrics } from './evaluation'

/** Replaces each row's prediction with the mean of the target at the previous distinct time. */
function predictLastValue(
  tested: NumberTestPredictions,
  target: NumberTarget,
  times: Float64Array
): NumberTestPredictions {
  const datedRows = target.rows.filter((row) => !Number.isNaN(times[row]))
  const rowsByTime = [...Map.groupBy(datedRows, (row) => times[row])].sort(([a], [b]) => a - b)
  const previousMeans = new Map<number, number>()
  for (let at = 1; at < rowsByTime.length; at++) {
    const [time] = rowsByTime[at]
    const [, previousRows] = rowsByTime[at - 1]
    previousMeans.set(time, meanOf(previousRows.map((row) => target.values[row])))
  }
  return { ...tested, values: Float64Array.from(tested.rows, (row) => previousMeans.get(times[row]) ?? NaN) }
}

/** Measures the baseline that repeats the last value. `pooled` has all test rows, and `periods` has them by split. */
export function lastValueMetrics(
  pooled: NumberTestPredictions,
  periods: NumberTestPredictions[],
  target: NumberTarget,
  times: Float64Array
): MetricValues {
  const byPeriod = periods.map((period) => metricValuesOf(predictLastValue(period, target, times)))
  const values = metricValuesOf(predictLastValue(pooled, target, times))
  for (const name of metricsFor(pooled.task)) {
    if (!metrics[name].byRow) values[name] = meanIfAny(definedValues(byPeriod, name))
  }
  return values
}

function definedValues(folds: MetricValues[], name: MetricName): Float64Array {
  return Float64Array.from(folds.flatMap((fold) => fold[name] ?? []))
}

function meanIfAny(values: Float64Array): number | undefined {
  return values.length > 0 ? meanOf(values) : undefined
}

/**
 * Averages metrics over the folds of a time split, because pooling would credit the model for a trend between periods.
 * This applies to every baseline, and to each metric that compares rows with each other, such as R². The interval is a
 * t interval over the folds (Ibragimov and Müller, 2010), and is at least as wide as the pooled interval.
 */
export function averageOverFolds(pooled: TestMetrics, folds: TestMetrics[]): TestMetrics {
  const averaged = { ...pooled, intervals: { ...pooled.intervals }, baseline: { ...pooled.baseline } }
  const foldBaselines = folds.map(({ baseline }) => baseline)
  for (const name of metricsFor(pooled.task)) {
    const pooledValue = pooled[name]
    if (pooledValue === undefined) continue
    averaged.baseline[name] = meanIfAny(definedValues(foldBaselines, name))
    if (metrics[name].byRow) continue

    const foldValues = definedValues(folds, name)
    const mean = meanIfAny(foldValues)
    const pooledInterval = pooled.intervals[name]
    averaged[name] = mean
    averaged.intervals[name] = undefined
    if (!pooledInterval || mean === undefined) continue

    const spread = standardErrorOfMean(foldValues, independent)
    const foldMargin = spread ? tQuantile95(spread.degreesOfFreedom) * spread.error : 0
    const [below, above] = pooledInterval.map((end) => Math.max(Math.abs(end - pooledValue), foldMargin))
    const [min, max] = metrics[name].range
    averaged.intervals[name] = [Math.max(min, mean - below), Math.min(max, mean + above)]
  }
  const { goal, intervals, baseline } = averaged
  const beatsBaseline =
    intervals[goal]?.every((end) => improvementIn(goal, end, baseline[goal] ?? NaN) > 0) ?? false
  return { ...averaged, beatsBaseline }
}

// Widens the confidence intervals of a time split when the target drifts, so that they also cover the next period.
import { NORMAL_95 } from '../numeric/distributions'
import type { Interval } from '../numeric/intervals'
import { meanAndDeviation, meanOf } from '../numeric/statistics'
import { allRows } from '../table/table'
import { type MetricName, metrics } from '../tasks/metrics'
import { type ClassTarget, countByClass } from '../tasks/target'
import type { NumberTestPredictions } from '../tasks/test-predictions'
import type { TestMetrics } from './evaluation'

/** The number of consecutive blocks of time ("stretches") that the test rows are divided into. */
const STRETCHES = 8
/**
 * The minimum degrees of freedom. Even for a random walk, the squared error varies between periods only about as much
 * as a variance with 3 degrees of freedom.
 */
const MIN_DEGREES_OF_FREEDOM = 3

/** Estimates the part of the mean squared error that is a bias over whole stretches, and its degrees of freedom. */
function persistentError(
  tested: NumberTestPredictions,
  times: Float64Array
): { meanSquare: number; degreesOfFreedom: number } {
  const { rows, values, actual } = tested
  const order = allRows(rows.length).sort((a, b) => times[rows[a]] - times[rows[b]] || a - b)
  const stretches = Array.from({ length: STRETCHES }, (_, stretch) => {
    const positions = order.subarray(
      (stretch * order.length) / STRETCHES,
      ((stretch + 1) * order.length) / STRETCHES
    )
    const errors = Float64Array.from(positions, (at) => values[at] - actual[at])
    const { mean, deviation } = meanAndDeviation(errors)
    return { bias: mean, chanceVariance: deviation ** 2 / (positions.length - 1) }
  })
  const squaredBias = meanOf(stretches.map(({ bias }) => bias ** 2))
  const chanceVariance = meanOf(stretches.map((stretch) => stretch.chanceVariance))
  // Correlation between the biases of neighbouring stretches reduces the degrees of freedom.
  const neighbourProducts = stretches.slice(1).map(({ bias }, previous) => bias * stretches[previous].bias)
  const correlation = Math.max(0, meanOf(neighbourProducts) / squaredBias)
  return {
    // The difference is NaN if a stretch has fewer than two rows.
    meanSquare: Math.max(0, squaredBias - chanceVariance) || 0,
    degreesOfFreedom: Math.max(MIN_DEGREES_OF_FREEDOM, (STRETCHES * (1 - correlation)) / (1 + correlation))
  }
}

/**
 * Widens a regression's intervals for drift. When the target's mean drifts, predictions are too high or too low for
 * long stretches. The test period shows only one such bias, and the next bias may be much larger or smaller. The
 * ratio of the squared biases of two periods is modelled with an F distribution.
 */
export function widenForDrift(
  testMetrics: TestMetrics,
  tested: NumberTestPredictions,
  times: Float64Array
): TestMetrics {
  const { rmse, mae, r2 } = testMetrics
  const { meanSquare, degreesOfFreedom } = persistentError(tested, times)
  if (!rmse || !mae || meanSquare === 0) return testMetrics
  const persistentShare = Math.min(1, meanSquare / rmse ** 2)
  // The logarithm of F is nearly normal, with a variance of about 4 / (degreesOfFreedom − 1).
  const fQuantile = Math.exp(NORMAL_95 * Math.sqrt(4 / (degreesOfFreedom - 1)))
  const lowFactor = Math.sqrt(1 - persistentShare + persistentShare / fQuantile)
  const highFactor = Math.sqrt(1 - persistentShare + persistentShare * fQuantile)

  const intervals = { ...testMetrics.intervals }
  function widen(name: MetricName, [low, high]: Interval): void {
    const interval = intervals[name]
    if (interval) intervals[name] = [Math.min(interval[0], low), Math.max(interval[1], high)]
  }
  widen('rmse', [rmse * lowFactor, rmse * highFactor])
  widen('mae', [mae * lowFactor, mae * highFactor])
  if (r2 !== undefined) widen('r2', [1 - (1 - r2) * highFactor ** 2, 1 - (1 - r2) * lowFactor ** 2])
  return { ...testMetrics, intervals }
}

/** The number of periods that the rows are divided into. Each is then as long as the default holdout. */
const PERIODS = 5
/** Metrics that change with the class proportions, even if the model ranks the rows equally well. */
const shareDependentMetrics: MetricName[] = ['accuracy', 'f1', 'averagePrecision']

/** Estimates the typical change in class proportions between consecutive periods, after subtracting sampling noise. */
function shiftBetweenPeriods(target: ClassTarget, times: Float64Array): number {
  const dated = target.rows.filter((row) => !Number.isNaN(times[row]))
  dated.sort((a, b) => times[a] - times[b] || a - b)
  const length = Math.floor(dated.length / PERIODS)
  const shares = Array.from({ length: PERIODS }, (_, period) => {
    const periodRows = dated.subarray(period * length, (period + 1) * length)
    return countByClass(target, periodRows).map((count) => count / length)
  })
  let squares = 0
  for (let period = 1; period < PERIODS; period++) {
    for (const [label, share] of shares[period].entries()) {
      const before = shares[period - 1][label]
      const byChance = (share * (1 - share) + before * (1 - before)) / length
      squares += (share - before) ** 2 - byChance
    }
  }
  // Halves the sum, because each shift is counted twice: one class's share falls and another class's share rises.
  const meanSquare = squares / 2 / (PERIODS - 1)
  return meanSquare > 0 ? Math.sqrt(meanSquare) : 0
}

/**
 * Widens a classifier's intervals to allow for the class proportions shifting as much as they did between past periods.
 */
export function widenForClassShift(
  testMetrics: TestMetrics,
  target: ClassTarget,
  times: Float64Array
): TestMetrics {
  const margin = NORMAL_95 * shiftBetweenPeriods(target, times)
  if (margin === 0) return testMetrics
  const intervals = { ...testMetrics.intervals }
  for (const name of shareDependentMetrics) {
    const value = testMetrics[name]
    const interval = intervals[name]
    if (value === undefined || !interval) continue
    const [min, max] = metrics[name].range
    intervals[name] = [
      Math.max(min, value - Math.hypot(value - interval[0], margin)),
      Math.min(max, value + Math.hypot(interval[1] - value, margin))
    ]
  }
  return { ...testMetrics, intervals }
}

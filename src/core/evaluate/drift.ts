// A metric from a split by time should hold for the next period too. Where the target drifts, its interval is widened.
import { NORMAL_95 } from '../numeric/distributions'
import type { Interval } from '../numeric/intervals'
import { meanAndDeviation, meanOf } from '../numeric/statistics'
import { allRows } from '../table/table'
import { type MetricName, metrics } from '../tasks/metrics'
import { type ClassTarget, countByClass } from '../tasks/target'
import type { NumberTestPredictions } from '../tasks/test-predictions'
import type { TestMetrics } from './evaluation'

const STRETCHES = 8
/** The squared error of a random walk varies from period to period as a variance of three values does. */
const MIN_FREEDOM = 3

/** Estimates the part of the mean squared error that lasts for whole stretches of time, and its degrees of freedom. */
function lastingError(
  tested: NumberTestPredictions,
  times: Float64Array
): { meanSquare: number; freedom: number } {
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
  // Stretches whose bias resembles their neighbour's are worth fewer independent ones.
  const neighbourProducts = stretches.slice(1).map(({ bias }, previous) => bias * stretches[previous].bias)
  const correlation = Math.max(0, meanOf(neighbourProducts) / squaredBias)
  return {
    // The difference is NaN if a stretch has fewer than two rows.
    meanSquare: Math.max(0, squaredBias - chanceVariance) || 0,
    freedom: Math.max(MIN_FREEDOM, (STRETCHES * (1 - correlation)) / (1 + correlation))
  }
}

/**
 * Where a level drifts, the model is too high or too low for long stretches. The tested period shows only one such drift,
 * and the next may be far larger or smaller. The intervals widen to cover that, by the F distribution of two such periods.
 */
export function widenForDrift(
  testMetrics: TestMetrics,
  tested: NumberTestPredictions,
  times: Float64Array
): TestMetrics {
  const { rmse, mae, r2 } = testMetrics
  const { meanSquare, freedom } = lastingError(tested, times)
  if (!rmse || !mae || meanSquare === 0) return testMetrics
  const lastingShare = Math.min(1, meanSquare / rmse ** 2)
  // The logarithm of F is nearly normal, with a variance of about 4 / (freedom − 1).
  const fQuantile = Math.exp(NORMAL_95 * Math.sqrt(4 / (freedom - 1)))
  const lowFactor = Math.sqrt(1 - lastingShare + lastingShare / fQuantile)
  const highFactor = Math.sqrt(1 - lastingShare + lastingShare * fQuantile)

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

/** The rows are cut into so many periods, each as long as the default held-out one. */
const PERIODS = 5
/** These metrics move with the classes' shares, even where the model ranks the rows as well as before. */
const shareDependentMetrics: MetricName[] = ['accuracy', 'f1', 'averagePrecision']

/** Estimates the typical share of rows that change class from one period to the next, beyond what chance explains. */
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
  // A row that changes class shows in two shares: one falls, and another rises.
  const meanSquare = squares / 2 / (PERIODS - 1)
  return meanSquare > 0 ? Math.sqrt(meanSquare) : 0
}

/** Where the classes' shares have shifted between periods, they may shift as much again. The intervals cover that. */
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

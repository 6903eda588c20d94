// A score over time should hold for the next period too. Where the target drifts, its interval leaves room for that.
import { NORMAL_95 } from '../numeric/distributions'
import type { Interval } from '../numeric/intervals'
import { meanAndDeviation, meanOf } from '../numeric/statistics'
import { allRows } from '../table/table'
import { type MetricName, metrics } from '../tasks/metrics'
import { type ClassTarget, countByClass } from '../tasks/target'
import type { NumberTestPredictions } from '../tasks/test-predictions'
import type { Measures } from './evaluation'

const STRETCHES = 8
/** The squared error of a random walk varies from period to period as a variance of three values does. */
const LEAST_FREEDOM = 3

/** The part of the mean squared error that lasts for whole stretches of time, and the degrees of freedom that it rests on. */
function lastingError(
  tested: NumberTestPredictions,
  times: Float64Array
): { meanSquare: number; freedom: number } {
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
export function withRoomForDrift(
  measures: Measures,
  tested: NumberTestPredictions,
  times: Float64Array
): Measures {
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

/** The rows are cut into so many periods, each as long as the default held-out one. */
const PERIODS = 5
/** These metrics move with the classes' shares, even where the model ranks the rows as well as before. */
const movingWithShares: MetricName[] = ['accuracy', 'f1', 'averagePrecision']

/** The typical share of rows that change class from one period to the next, beyond what chance explains. */
function shiftBetweenPeriods(target: ClassTarget, times: Float64Array): number {
  const dated = target.rows.filter((row) => !Number.isNaN(times[row]))
  dated.sort((a, b) => times[a] - times[b] || a - b)
  const length = Math.floor(dated.length / PERIODS)
  const shares = Array.from({ length: PERIODS }, (_, period) => {
    const own = dated.subarray(period * length, (period + 1) * length)
    return countByClass(target, own).map((count) => count / length)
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

/** Where the classes' shares have shifted between periods, they may shift as much again. */
export function withRoomForShift(measures: Measures, target: ClassTarget, times: Float64Array): Measures {
  const room = NORMAL_95 * shiftBetweenPeriods(target, times)
  if (room === 0) return measures
  const intervals = { ...measures.intervals }
  for (const name of movingWithShares) {
    const value = measures[name]
    const own = intervals[name]
    if (value === undefined || !own) continue
    const [least, most] = metrics[name].range
    intervals[name] = [
      Math.max(least, value - Math.hypot(value - own[0], room)),
      Math.min(most, value + Math.hypot(own[1] - value, room))
    ]
  }
  return { ...measures, intervals }
}

// The range around a regression's prediction, which is wider where its errors are.
import { tabulate } from '../numeric/arrays'
import { type Dependence, effectiveRows, type Interval, wilson } from '../numeric/intervals'
import { meanOf, medianOf } from '../numeric/statistics'
import type { Matrix } from '../numeric/matrix'
import { type PredictionInterval, type FittedNumber, type Ramp, valueOf } from './fitted-target'
import type { NumberPredictions } from './predictions'
import type { NumberTestPredictions } from './test-predictions'

/** From 0 up to 1, and level beyond its ends. */
export function rampAt({ from, to }: Pick<Ramp, 'from' | 'to'>, value: number): number {
  return Math.max(0, Math.min(1, (value - from) / (to - from)))
}

/** How large a row's error is likely to be, up to a factor that all rows share. */
export function errorSize(ramps: Ramp[], { values, columns }: Matrix, row: number, score: number): number {
  let sum = 0
  for (const ramp of ramps)
    sum += ramp.weight * rampAt(ramp, ramp.column === null ? score : values[row * columns + ramp.column])
  return Math.exp(sum)
}

export function predictionIntervalsOf(
  fitted: FittedNumber,
  { share, ramps, below, above }: PredictionInterval,
  matrix: Matrix,
  scores: Float64Array
): Pick<NumberPredictions, 'low' | 'high' | 'promised'> {
  const sizes = tabulate(scores.length, (row) => errorSize(ramps, matrix, row, scores[row]))
  const floor = (row: number): number =>
    fitted.neverNegative ? Math.min(0, valueOf(fitted, scores[row])) : -Infinity
  return {
    promised: share,
    low: tabulate(scores.length, (row) =>
      Math.max(floor(row), valueOf(fitted, scores[row] - below * sizes[row]))
    ),
    high: tabulate(scores.length, (row) => valueOf(fitted, scores[row] + above * sizes[row]))
  }
}

/** How the ranges of some tested rows did. */
export interface Coverage {
  /** The share of the values that they should hold, and the share that they do, with its 95% interval. */
  promised: number
  covered: number
  interval: Interval
  /** In the target's units. */
  medianWidth: number
}

export function coverageOf(
  { low, high, promised, actual, weights }: NumberTestPredictions,
  dependence: Dependence
): Coverage | null {
  if (!low || !high || promised === undefined) return null
  const held = tabulate(actual.length, (at) => Number(low[at] <= actual[at] && actual[at] <= high[at]))
  const covered = meanOf(held, weights) || 0
  return {
    promised,
    covered,
    interval: wilson(covered, effectiveRows(held, dependence, weights)),
    medianWidth: medianOf(
      tabulate(low.length, (at) => high[at] - low[at]),
      weights
    )
  }
}

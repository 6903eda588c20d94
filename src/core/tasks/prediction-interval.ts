// The interval around a regression's prediction, which is wider for rows whose errors tend to be larger.
import { tabulate } from '../numeric/arrays'
import { type Dependence, effectiveSampleSize, type Interval, wilsonInterval } from '../numeric/intervals'
import { meanOf, medianOf } from '../numeric/statistics'
import type { NumberDecision } from './decision'
import { type FittedNumber, type PredictionInterval, valueExpression } from './fitted-target'
import { line, type RuleExpression, SCORE } from './rule-expression'
import type { NumberTestPredictions } from './test-predictions'

/** Builds the expressions for both ends of the interval around the predicted `value`. */
export function intervalExpressions(
  fitted: FittedNumber,
  { share, ramps, below, above }: PredictionInterval,
  value: RuleExpression
): NumberDecision['interval'] {
  const errorSize: RuleExpression = { op: 'exp', operand: { op: 'sumOfRamps', ramps } }
  const valueAtOffset = (errorSizes: number): RuleExpression =>
    valueExpression(fitted, { op: 'add', left: SCORE, right: line(errorSize, { slope: errorSizes }) })
  const low = valueAtOffset(-below)
  const high = valueAtOffset(above)
  if (!fitted.neverNegative) return { share, low, high }
  // No training value is negative, so the lower end is raised to 0. If the prediction itself is negative, the lower end
  // is raised only to the prediction.
  return { share, low: { op: 'max', left: low, right: line(value, { max: 0 }) }, high }
}

/** How often the prediction intervals contained the true values of the test rows. */
export interface Coverage {
  /** The share of true values that the intervals should contain. */
  promised: number
  /** The share that they did contain. `interval` is its 95% confidence interval. */
  covered: number
  interval: Interval
  /** The width is in the target's units. */
  medianWidth: number
}

export function coverageOf(tested: NumberTestPredictions, dependence: Dependence): Coverage | null {
  const { low, high, promised, actual, weights } = tested
  if (!low || !high || promised === undefined) return null
  const hits = tabulate(actual.length, (at) => (low[at] <= actual[at] && actual[at] <= high[at] ? 1 : 0))
  const widths = tabulate(low.length, (at) => high[at] - low[at])
  const covered = meanOf(hits, weights) || 0
  return {
    promised,
    covered,
    interval: wilsonInterval(covered, effectiveSampleSize(hits, dependence, weights)),
    medianWidth: medianOf(widths, weights)
  }
}

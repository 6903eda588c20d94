// The interface that every metric implements, and the influence values from which confidence intervals are computed.
import type { Dependence, Interval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'

/** Computes one metric from predictions and true values. */
export interface Estimator<Rows> {
  /** Returns null if the metric is undefined: for example, log loss without probabilities, or ROC area on one class. */
  compute(tested: Rows): number | null
  /** Returns a 95% confidence interval around the metric's `value`, or null if there are too few rows or groups. */
  interval(tested: Rows, value: number, dependence: Dependence): Interval | null
}

/**
 * Returns each row's influence on a metric. By the delta method, the mean of the influences has the same sampling
 * variance as the metric. `slopes` are the metric's derivatives with respect to each row's weight, times the total
 * weight.
 */
export function influencesOf(slopes: Float64Array, weights?: Float64Array): Float64Array {
  if (!weights) return slopes
  const meanWeight = meanOf(weights)
  return slopes.map((slope, at) => (slope * weights[at]) / meanWeight)
}

/** Returns each row's influence on the logarithm of a mean loss. */
export function relativeInfluences(losses: Float64Array, weights?: Float64Array): Float64Array {
  const meanLoss = meanOf(losses, weights)
  const slopes = losses.map((loss) => loss / meanLoss - 1)
  return influencesOf(slopes, weights)
}

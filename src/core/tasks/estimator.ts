import type { Dependence, Interval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'

/** How one metric is computed from tested rows. */
export interface Estimator<Own> {
  /** Null where it is not defined: without probabilities, or on rows of one class or value. */
  of(tested: Own): number | null
  /** A 95% interval around `value`, which `of` gave. Null with too few rows or groups. */
  interval(tested: Own, value: number, dependence: Dependence): Interval | null
}

/**
 * The rows' influences on a figure, whose mean varies from sample to sample as the figure does (the delta method).
 * `slopes` are the figure's derivatives by each row's weight, times the total weight.
 */
export function influencesOf(slopes: Float64Array, weights?: Float64Array): Float64Array {
  if (!weights) return slopes
  const mean = meanOf(weights)
  return slopes.map((slope, at) => (slope * weights[at]) / mean)
}

/** The influences on the logarithm of a mean loss. */
export function relativeInfluences(losses: Float64Array, weights?: Float64Array): Float64Array {
  const mean = meanOf(losses, weights)
  return influencesOf(
    losses.map((loss) => loss / mean - 1),
    weights
  )
}

import { NORMAL_95, student95 } from './distributions'
import { meanOf, sumOf } from './statistics'

export type Interval = [low: number, high: number]

/** What makes tested rows worth less than as many independent ones. */
export interface Dependence {
  /** Each position's group, numbered from 0. Null where the rows are independent. */
  groups: Int32Array | null
  /** Set where the groups are stretches of time: how many consecutive rows are worth one independent row. */
  memory?: number
  /** Multiplies every variance. Above 1 for folds, whose models share most of their training rows. */
  inflation: number
}

export const independent: Dependence = { groups: null, inflation: 1 }

export interface StandardError {
  error: number
  freedom: number
  /** Satterthwaite's degrees of freedom, which are fewer where a few rows or groups hold most of the variance. */
  effectiveFreedom: number
  /** The skewness of the mean. */
  skew: number
}

/** The standard error of a mean, from the totals of whole groups. Null with fewer than two groups or rows. */
export function errorOfMean(values: Float64Array, { groups, inflation }: Dependence): StandardError | null {
  const count = groups ? new Set(groups).size : values.length
  if (count < 2) return null
  const mean = meanOf(values)
  const totals = new Float64Array(groups?.reduce((most, group) => Math.max(most, group + 1), 0) ?? count)
  values.forEach((value, at) => (totals[groups?.[at] ?? at] += value - mean))
  const squares = totals.reduce((sum, total) => sum + total * total, 0)
  const unevenness = totals.reduce((sum, total) => sum + ((total * total) / squares) ** 2, -1 / count)
  return {
    error: Math.sqrt((inflation * squares * count) / (count - 1)) / values.length,
    freedom: count - 1,
    skew: totals.reduce((sum, total) => sum + (total / Math.sqrt(squares)) ** 3, 0) || 0,
    effectiveFreedom: unevenness > 0 ? Math.min(count - 1, 2 / unevenness) : count - 1
  }
}

/** Wilson's score interval for a share of `trials`, which need not be a whole number. */
export function wilson(share: number, trials: number): Interval {
  if (trials === 0) return [0, 1]
  const shrinkage = NORMAL_95 ** 2 / trials
  const reach = Math.sqrt(shrinkage * share * (1 - share) + shrinkage ** 2 / 4)
  const end = (side: number): number => (share + shrinkage / 2 + side * reach) / (1 + shrinkage)
  return [share === 0 ? 0 : end(-1), share === 1 ? 1 : end(1)]
}

/**
 * How many independent rows these 0/1 values are worth, in an interval for their mean: Korn and Graubard's
 * effective sample size, and Kish's for weights. Where all values are equal, each group counts once.
 */
export function effectiveRows(values: Float64Array, dependence: Dependence, weights?: Float64Array): number {
  const { groups, memory, inflation } = dependence
  const rows = weights
    ? sumOf(weights) ** 2 / sumOf(weights.map((weight) => weight ** 2)) || 0
    : values.length
  if (!groups) return rows / inflation
  const mean = meanOf(values, weights)
  const deviations = values.map((value, at) => (weights?.[at] ?? 1) * (value - mean))
  const grouped = errorOfMean(deviations, { groups, inflation: 1 })
  const plain = errorOfMean(deviations, independent)
  if (!grouped || !plain) return 0
  const ifEqual = memory ?? rows / (grouped.freedom + 1)
  const designEffect = values.some((value) => value !== values[0])
    ? (grouped.error / plain.error) ** 2
    : ifEqual
  return (rows * (NORMAL_95 / student95(grouped.freedom)) ** 2) / (Math.max(1, designEffect) * inflation)
}

/**
 * For a figure from 0 to 1 that is no plain share: Wilson's interval for a share with the same variance. Rows that
 * all agree show no variance, so one imagined row of `trials` is added to both sides of that ratio.
 */
export function shareInterval(
  share: number,
  influences: Float64Array,
  trials: number,
  dependence: Dependence
): Interval {
  const spread = errorOfMean(influences, dependence)
  if (!spread || !(trials > 0)) return [0, 1]
  const variance = ((spread.error * student95(spread.effectiveFreedom)) / NORMAL_95) ** 2
  return wilson(share, (share * (1 - share) + 1 / trials) / (variance + 1 / trials ** 2))
}

/** For the mean of independent shares, from each one's own interval (Zou and Donner's variance recovery). */
export function intervalOfMeanShare(shares: number[], intervals: Interval[]): Interval {
  const reach = (end: 0 | 1): number =>
    Math.hypot(...shares.map((share, at) => share - intervals[at][end])) / shares.length
  return [meanOf(shares) - reach(0), meanOf(shares) + reach(1)]
}

/** For a positive figure, by the delta method on its logarithm. `influences` are the rows' effects on that. */
export function logInterval(
  value: number,
  influences: Float64Array,
  dependence: Dependence
): Interval | null {
  const spread = errorOfMean(influences, dependence)
  if (!spread) return null
  if (value === 0) return [0, 0]
  // A sample that lacks the long tail understates both mean and variance, so that side reaches further (Johnson, 1978).
  const point = student95(spread.effectiveFreedom)
  const end = (side: number): number =>
    value *
    Math.exp(side * spread.error * (point + (Math.max(0, side * spread.skew) * (2 * NORMAL_95 ** 2 + 1)) / 6))
  return [end(-1), end(1)]
}

import { NORMAL_95, student95 } from './distributions'
import { meanOf } from './statistics'

export type Interval = [low: number, high: number]

/** What makes tested rows worth less than as many independent ones. */
export interface Dependence {
  /** Each position's group, numbered from 0 without holes. Null where the rows are independent. */
  groups: Int32Array | null
  /** Multiplies every variance. Above 1 for folds, whose models share most of their training rows. */
  inflation: number
}

export const independent: Dependence = { groups: null, inflation: 1 }

/** The standard error of a mean, from the totals of whole groups. Null with fewer than two groups or rows. */
export function errorOfMean(
  values: Float64Array,
  { groups, inflation }: Dependence
): { error: number; freedom: number } | null {
  const count = groups ? groups.reduce((most, group) => Math.max(most, group + 1), 0) : values.length
  if (count < 2) return null
  const mean = meanOf(values)
  const totals = new Float64Array(count)
  values.forEach((value, at) => (totals[groups?.[at] ?? at] += value - mean))
  const squares = totals.reduce((sum, total) => sum + total * total, 0)
  return { error: Math.sqrt((inflation * squares * count) / (count - 1)) / values.length, freedom: count - 1 }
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
 * What one row is worth, as a share of an independent one, in an interval for the mean of 0/1 values
 * (Korn and Graubard's effective sample size). Where all values are equal, each group counts once.
 */
export function worthOfRow(values: Float64Array, { groups, inflation }: Dependence): number {
  if (!groups) return 1 / inflation
  const [grouped, plain] = [errorOfMean(values, { groups, inflation: 1 }), errorOfMean(values, independent)]
  if (!grouped || !plain) return 0
  const designEffect =
    plain.error > 0 ? (grouped.error / plain.error) ** 2 : values.length / (grouped.freedom + 1)
  return (NORMAL_95 / student95(grouped.freedom)) ** 2 / (Math.max(1, designEffect) * inflation)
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
  const factor = Math.exp(student95(spread.freedom) * spread.error)
  return [value / factor, value * factor]
}

// 95% confidence intervals for metrics, allowing for test rows that are not independent.
import { NORMAL_95, tQuantile95 } from './distributions'
import { meanOf, sumOf } from './statistics'

export type Interval = [low: number, high: number]

/** Describes how test rows depend on each other, which reduces their effective sample size. */
export interface Dependence {
  /** The group of each value, numbered from 0. Null if the rows are independent. */
  groups: Int32Array | null
  /** If the groups are periods of time, the number of consecutive rows that count as one independent row. */
  memory?: number
  /** A factor on every variance. It is above 1 for folds, whose models share most of their training rows. */
  inflation: number
}

export const independent: Dependence = { groups: null, inflation: 1 }

export interface StandardError {
  error: number
  /** The number of groups minus 1. Without groups, the number of rows minus 1. */
  degreesOfFreedom: number
  /** Satterthwaite's degrees of freedom, which are lower when a few rows or groups account for most of the variance. */
  effectiveFreedom: number
  /** The skewness of the mean. */
  skew: number
}

/**
 * Returns the cluster-robust standard error of a mean, or null with fewer than two groups. With n values in G
 * groups, and T the total of a group's deviations from the mean,
 *
 *     error = √(inflation × Σ T² × G / (G − 1)) / n
 *
 * Without groups, each row is a group.
 */
export function standardErrorOfMean(
  values: Float64Array,
  { groups, inflation }: Dependence
): StandardError | null {
  const groupCount = groups ? new Set(groups).size : values.length
  if (groupCount < 2) return null
  const totals = deviationsByGroup(values, groups)
  const squares = totals.reduce((sum, total) => sum + total * total, 0)
  // 0 if all groups contribute equally to the variance, and nearly 1 if one group contributes all of it.
  const unevenness = totals.reduce((sum, total) => sum + ((total * total) / squares) ** 2, -1 / groupCount)
  const degreesOfFreedom = groupCount - 1
  return {
    error: Math.sqrt((inflation * squares * groupCount) / degreesOfFreedom) / values.length,
    degreesOfFreedom,
    skew: totals.reduce((sum, total) => sum + (total / Math.sqrt(squares)) ** 3, 0) || 0,
    effectiveFreedom: unevenness > 0 ? Math.min(degreesOfFreedom, 2 / unevenness) : degreesOfFreedom
  }
}

function deviationsByGroup(values: Float64Array, groups: Int32Array | null): Float64Array {
  const mean = meanOf(values)
  const length = groups ? groups.reduce((max, group) => Math.max(max, group + 1), 0) : values.length
  const totals = new Float64Array(length)
  for (let at = 0; at < values.length; at++) totals[groups?.[at] ?? at] += values[at] - mean
  return totals
}

/** Returns Wilson's score interval for a share of `trials`, which need not be a whole number. */
export function wilsonInterval(share: number, trials: number): Interval {
  if (trials === 0) return [0, 1]
  const shrinkage = NORMAL_95 ** 2 / trials
  const centre = share + shrinkage / 2
  const halfWidth = Math.sqrt(shrinkage * share * (1 - share) + shrinkage ** 2 / 4)
  const low = share === 0 ? 0 : (centre - halfWidth) / (1 + shrinkage)
  const high = share === 1 ? 1 : (centre + halfWidth) / (1 + shrinkage)
  return [low, high]
}

/**
 * Returns the effective sample size of 0/1 values, for an interval on their mean. It uses Korn and Graubard's
 * method for groups, and Kish's formula for weights. If all values are equal, each group counts as one row.
 */
export function effectiveSampleSize(
  values: Float64Array,
  dependence: Dependence,
  weights?: Float64Array
): number {
  const { groups, memory, inflation } = dependence
  const rowCount = weights ? kishSampleSize(weights) : values.length
  if (!groups) return rowCount / inflation
  const mean = meanOf(values, weights)
  const deviations = values.map((value, at) => (weights?.[at] ?? 1) * (value - mean))
  const grouped = standardErrorOfMean(deviations, { groups, inflation: 1 })
  const ungrouped = standardErrorOfMean(deviations, independent)
  if (!grouped || !ungrouped) return 0
  const rowsPerGroup = memory ?? rowCount / (grouped.degreesOfFreedom + 1)
  const valuesDiffer = values.some((value) => value !== values[0])
  const designEffect = valuesDiffer ? (grouped.error / ungrouped.error) ** 2 : rowsPerGroup
  const fewGroupsFactor = (NORMAL_95 / tQuantile95(grouped.degreesOfFreedom)) ** 2
  return (rowCount * fewGroupsFactor) / (Math.max(1, designEffect) * inflation)
}

function kishSampleSize(weights: Float64Array): number {
  return sumOf(weights) ** 2 / sumOf(weights.map((weight) => weight ** 2)) || 0
}

/**
 * Returns an interval for a metric from 0 to 1 that is not a plain share, such as the AUC. It is Wilson's
 * interval for a share with the same variance, whose number of trials is share × (1 − share) / variance. The
 * variance is 0 if all rows agree, so the effect of one extra row, 1 / `trials`, is added to the numerator,
 * and its square to the denominator.
 *
 * @param influences Each row's effect on the metric.
 */
export function shareInterval(
  share: number,
  influences: Float64Array,
  trials: number,
  dependence: Dependence
): Interval {
  const standardError = standardErrorOfMean(influences, dependence)
  if (!standardError || !(trials > 0)) return [0, 1]
  const variance = ((standardError.error * tQuantile95(standardError.effectiveFreedom)) / NORMAL_95) ** 2
  const equivalentTrials = (share * (1 - share) + 1 / trials) / (variance + 1 / trials ** 2)
  return wilsonInterval(share, equivalentTrials)
}

/**
 * Returns an interval for the mean of independent shares, from the interval of each (Zou and Donner's variance
 * recovery).
 */
export function intervalOfMeanShare(shares: number[], intervals: Interval[]): Interval {
  const distanceTo = (end: 0 | 1): number =>
    Math.hypot(...shares.map((share, at) => share - intervals[at][end])) / shares.length
  const mean = meanOf(shares)
  return [mean - distanceTo(0), mean + distanceTo(1)]
}

/**
 * Returns an interval for a positive metric, by the delta method on its logarithm.
 *
 * @param influences Each row's effect on that logarithm.
 */
export function logInterval(
  value: number,
  influences: Float64Array,
  dependence: Dependence
): Interval | null {
  const standardError = standardErrorOfMean(influences, dependence)
  if (!standardError) return null
  if (value === 0) return [0, 0]
  const { error, skew, effectiveFreedom } = standardError
  const criticalValue = tQuantile95(effectiveFreedom)
  const endAt = (side: -1 | 1): number => {
    // A sample that lacks the long tail understates both the mean and the variance, so the interval reaches
    // further on that side (Johnson 1978).
    const skewCorrection = (Math.max(0, side * skew) * (2 * NORMAL_95 ** 2 + 1)) / 6
    return value * Math.exp(side * error * (criticalValue + skewCorrection))
  }
  return [endAt(-1), endAt(1)]
}

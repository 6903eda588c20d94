// One-way analysis of variance: measures how much of a variable's variance is explained by a grouping of the rows.
import { tabulate, valuesAt, withoutMissing } from '../numeric/arrays'
import { meanAndDeviation, meanOf, quantilesOf, sumOf } from '../numeric/statistics'
import { groupByLevel, groupByQuantile, MAX_GROUPS } from '../relevance/grouping'
import { type Column, hasLevels, MISSING } from '../table/table'
import { byTask } from '../tasks/by-task'
import { refuseWithoutTarget, type Target } from '../tasks/target'

/**
 * The variable being analysed, with one entry per sampled row. A numeric variable is one array. A category is one 0/1
 * indicator array per level.
 */
export type Series = Float64Array[]

export interface SampleGroups {
  /**
   * The group index of each sampled row, or −1 for no group. Groups are numbered from 0 in ascending order of value.
   */
  groupOf: Int32Array
  count: number
  /** The number of rows in each group. */
  sizes: Float64Array
}

export interface GroupEffects {
  /** The intraclass correlation: the share of the variance that lies between the groups. */
  likeness: number
  /** The significance of the differences between all groups, in standard errors. */
  zScore: number
  /** The significance of the differences between neighbouring groups, in standard errors. */
  jumpZScore: number
  /**
   * Near 1 if neighbouring groups differ as much as any two groups. Near 0 if the group means follow a smooth curve.
   */
  roughness: number
}

const NO_EFFECTS: GroupEffects = { likeness: 0, zScore: 0, jumpZScore: 0, roughness: 0 }
const MAX_INDICATORS = 12
const MIN_RESIDUAL_FREEDOM = 5
const NORMAL_KURTOSIS = 3

/**
 * The z-score from which an effect counts as significant. It is high because many columns are tested, and a rare
 * class makes the tails heavy.
 */
export const CLEAR_Z_SCORE = 4
/** Below this roughness, the group means are considered to follow a smooth curve. */
export const ROUGHNESS_LIMIT = 0.5

/** Groups the rows by their value in the column. Rows with a missing value get no group. */
export function groupsByValue(column: Column, rows: Int32Array): SampleGroups {
  if (!hasLevels(column)) return groupsByKey(valuesAt(column.values, rows))
  const codes = valuesAt(column.codes, rows)
  for (let at = 0; at < codes.length; at++) if (codes[at] === MISSING) codes[at] = NaN
  return groupsByKey(codes)
}

/** Groups the rows by key. Rows whose key is NaN get no group. */
export function groupsByKey(keys: Float64Array): SampleGroups {
  // The keys are first numbered in order of appearance, which takes one look-up for each row.
  const indexOfKey = new Map<number, number>()
  const groupOf = new Int32Array(keys.length).fill(-1)
  for (let at = 0; at < keys.length; at++) {
    if (Number.isNaN(keys[at])) continue
    const index = indexOfKey.get(keys[at])
    groupOf[at] = index ?? indexOfKey.size
    if (index === undefined) indexOfKey.set(keys[at], groupOf[at])
  }
  const count = indexOfKey.size
  const groupOfIndex = new Int32Array(count)
  const ascendingKeys = Float64Array.from(indexOfKey.keys()).sort()
  for (let group = 0; group < count; group++) groupOfIndex[indexOfKey.get(ascendingKeys[group]) ?? 0] = group
  const sizes = new Float64Array(count)
  for (let at = 0; at < keys.length; at++) {
    if (groupOf[at] < 0) continue
    groupOf[at] = groupOfIndex[groupOf[at]]
    sizes[groupOf[at]]++
  }
  return { groupOf, count, sizes }
}

/**
 * Groups a category by level, and a number or date into about `bandCount` quantile bands. Missing values form their
 * own group.
 */
export function groupsByBand(column: Column, rows: Int32Array, bandCount: number): SampleGroups {
  const fineGroups = new Uint16Array(rows.length)
  if (hasLevels(column)) groupByLevel(column, rows, fineGroups)
  else groupByQuantile(column, rows, fineGroups)
  const groupsPerBand = hasLevels(column) ? 1 : MAX_GROUPS / bandCount
  return groupsByKey(tabulate(rows.length, (at) => Math.floor(fineGroups[at] / groupsPerBand)))
}

/** The positions of the ones in each indicator array. An indicator is mostly zeros, which a sum can skip. */
const onesOfIndicator = new WeakMap<Float64Array, Int32Array>()

/** Returns a 0/1 indicator array for each of the most common codes. With two codes, one array is enough. */
function indicatorsOf(codes: Float64Array): Series {
  const { groupOf, count, sizes } = groupsByKey(codes)
  const commonestFirst = [...sizes.keys()].sort((one, other) => sizes[other] - sizes[one])
  return commonestFirst.slice(0, count === 2 ? 1 : MAX_INDICATORS).map((group) => {
    const indicator = new Float64Array(codes.length)
    const ones = new Int32Array(sizes[group])
    let oneCount = 0
    for (let at = 0; at < codes.length; at++) {
      if (groupOf[at] !== group) continue
      indicator[at] = 1
      ones[oneCount++] = at
    }
    onesOfIndicator.set(indicator, ones)
    return indicator
  })
}

/**
 * Clips values to their 1st and 99th percentiles, so that an outlier cannot decide a test. Replaces missing values
 * with the median.
 */
function winsorised(values: Float64Array): Float64Array {
  const [low, median, high] = quantilesOf(withoutMissing(values), [0.01, 0.5, 0.99])
  const clipped = new Float64Array(values.length)
  for (let at = 0; at < values.length; at++)
    clipped[at] = Number.isNaN(values[at]) ? median : Math.max(low, Math.min(high, values[at]))
  return clipped
}

export function seriesOfTarget(target: Target, rows: Int32Array): Series {
  return byTask<Target, Series>(target, {
    classify: ({ labels }) => indicatorsOf(valuesAt(labels, rows)),
    regress: ({ values }) => [winsorised(valuesAt(values, rows))],
    outliers: refuseWithoutTarget
  })
}

export function seriesOfColumn(column: Column, rows: Int32Array): Series {
  return hasLevels(column)
    ? indicatorsOf(valuesAt(column.codes, rows))
    : [winsorised(valuesAt(column.values, rows))]
}

export function groupMeans(values: Float64Array, { groupOf, count, sizes }: SampleGroups): Float64Array {
  const means = new Float64Array(count)
  const ones = onesOfIndicator.get(values)
  if (ones) {
    for (let at = 0; at < ones.length; at++) if (groupOf[ones[at]] >= 0) means[groupOf[ones[at]]]++
  } else {
    for (let at = 0; at < groupOf.length; at++) if (groupOf[at] >= 0) means[groupOf[at]] += values[at]
  }
  for (let group = 0; group < count; group++) means[group] /= sizes[group]
  return means
}

/** Returns the residuals: each value minus the mean of its group. */
export function withoutGroupMeans(series: Series, grouping: SampleGroups): Series {
  return series.map((values) => {
    const means = groupMeans(values, grouping)
    const overall = meanOf(values)
    return values.map((value, at) => value - (means[grouping.groupOf[at]] ?? overall))
  })
}

/** Converts an F ratio to a z-score, using the fact that its cube root is nearly normal (Paulson, 1942). */
function zScoreOfRatio(ratio: number, freedom: number, residualFreedom: number): number {
  const variance = 2 / (9 * freedom)
  const residualVariance = 2 / (9 * residualFreedom)
  if (ratio === 0) return -Infinity
  const inverseRoot = 1 / Math.cbrt(ratio)
  return (
    (1 - residualVariance - (1 - variance) * inverseRoot) /
    Math.sqrt(variance * inverseRoot ** 2 + residualVariance)
  )
}

/** Returns NaN if the values are constant. */
function kurtosisOf(values: Float64Array): number {
  const { mean, deviation } = meanAndDeviation(values)
  let sum = 0
  for (let at = 0; at < values.length; at++) {
    const score = (values[at] - mean) / deviation
    sum += score * score * score * score
  }
  return sum / values.length
}

/** A series is tested against many groupings, so its kurtoses are kept. */
const kurtosesBySeries = new WeakMap<Series, number[]>()

function kurtosesOf(series: Series): number[] {
  const kurtoses = kurtosesBySeries.get(series) ?? series.map(kurtosisOf)
  kurtosesBySeries.set(series, kurtoses)
  return kurtoses
}

/**
 * Returns the factor, at most 1, that corrects the residual degrees of freedom for kurtosis. It is small for a rare
 * class or a long tail.
 */
function degreesOfFreedomFactor(kurtoses: number[]): number {
  const meanKurtosis = meanOf(kurtoses.map((kurtosis) => kurtosis || NORMAL_KURTOSIS))
  return Math.min(1, (2 * kurtoses.length) / (meanKurtosis - 1))
}

function squaresWithinGroups(
  values: Float64Array,
  { groupOf, count, sizes }: SampleGroups,
  means: Float64Array
): number {
  let squares = 0
  if (onesOfIndicator.has(values)) {
    // Zeros and ones with the mean p have the variance p (1 − p).
    for (let group = 0; group < count; group++) squares += sizes[group] * means[group] * (1 - means[group])
    return squares
  }
  for (let at = 0; at < groupOf.length; at++) {
    if (groupOf[at] < 0) continue
    const residual = values[at] - means[groupOf[at]]
    squares += residual * residual
  }
  return squares
}

/** Measures how much `series` differs between the groups. */
export function groupEffects(series: Series, grouping: SampleGroups): GroupEffects {
  const { count, sizes } = grouping
  const rowCount = sumOf(sizes)
  if (count < 2 || rowCount - count < MIN_RESIDUAL_FREEDOM) return NO_EFFECTS

  // The mean squares within groups, between all groups, and between neighbouring groups. Their expected values are
  // equal if the grouping has no effect.
  let within = 0
  let between = 0
  let jumps = 0
  for (const values of series) {
    const means = groupMeans(values, grouping)
    const overall = meanOf(means, sizes)
    within += squaresWithinGroups(values, grouping, means) / (rowCount - count)
    for (let group = 0; group < count; group++) {
      between += (sizes[group] * (means[group] - overall) ** 2) / (count - 1)
      if (group === 0) continue
      const jump = means[group] - means[group - 1]
      jumps += jump ** 2 / (1 / sizes[group] + 1 / sizes[group - 1]) / (count - 1)
    }
  }
  // Rounding errors can give a constant series a tiny variance, so test for that case directly.
  const kurtoses = kurtosesOf(series)
  if (kurtoses.every(Number.isNaN) || !(between > within)) return NO_EFFECTS

  const typicalSize = (rowCount - sizes.reduce((sum, size) => sum + size ** 2, 0) / rowCount) / (count - 1)
  const groupVariance = (between - within) / typicalSize
  const residualFreedom = (rowCount - count) * degreesOfFreedomFactor(kurtoses)
  return {
    likeness: groupVariance / (groupVariance + within),
    zScore: zScoreOfRatio(between / within, count - 1, residualFreedom),
    // Successive differences overlap, and so have two thirds of the degrees of freedom (von Neumann, 1941).
    jumpZScore: zScoreOfRatio(jumps / within || 0, (2 * (count - 1)) / 3, residualFreedom),
    roughness: (jumps - within) / (between - within)
  }
}

/** True if the groups differ significantly, and their means do not follow a smooth curve in the order of the groups. */
export function isRough({ jumpZScore, roughness }: GroupEffects): boolean {
  return jumpZScore > CLEAR_Z_SCORE && roughness > ROUGHNESS_LIMIT
}

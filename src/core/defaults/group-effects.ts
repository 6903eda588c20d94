// One-way analysis of variance: how far the rows that share a value are alike in something else.
import { tabulate, valuesAt } from '../numeric/arrays'
import { meanAndDeviation, meanOf, quantilesOf, sumOf } from '../numeric/statistics'
import { groupByLevel, groupByQuantile, MAX_GROUPS } from '../relevance/grouping'
import { type Column, hasLevels, isMissing } from '../table/table'
import { byTask } from '../tasks/by-task'
import { refuseWithoutTarget, type Target } from '../tasks/target'

/** What the groups are compared in. A number is one array, with a value for each sampled row. A category is several, of 0s and 1s. */
export type Series = Float64Array[]

export interface Grouping {
  /** Each sampled row's group, numbered from 0 in the order of the values, or −1 if it has none. */
  groupOf: Int32Array
  count: number
}

export interface GroupEffects {
  /** The intraclass correlation: the share of the variance that lies between the groups. */
  likeness: number
  /** How clearly the groups differ, in standard errors. */
  zScore: number
  /** How clearly each group differs from the next in order, in standard errors. */
  jumpZScore: number
  /** It is near 1 if neighbouring groups differ as much as any two, and near 0 if the groups follow a smooth curve. */
  roughness: number
}

const NO_EFFECTS: GroupEffects = { likeness: 0, zScore: 0, jumpZScore: 0, roughness: 0 }
const MAX_INDICATORS = 12
const MIN_RESIDUAL_FREEDOM = 5
const NORMAL_KURTOSIS = 3

/** A test must reach this many standard errors. Many columns are tested, and a rare class makes the tails heavy. */
export const CLEAR_Z_SCORE = 4
/** Groups with less roughness than this follow a curve. */
export const ROUGHNESS_LIMIT = 0.5

/** Rows with the same cell form a group. */
export function groupsByValue(column: Column, rows: Int32Array): Grouping {
  const cells = hasLevels(column) ? column.codes : column.values
  return groupsByKey(tabulate(rows.length, (at) => (isMissing(column, rows[at]) ? NaN : cells[rows[at]])))
}

/** Rows with the same key form a group. A key of NaN is in none. */
export function groupsByKey(keys: Float64Array): Grouping {
  const distinct = Float64Array.from(new Set(keys))
    .filter((key) => !Number.isNaN(key))
    .sort()
  const groupOfKey = new Map(Array.from(distinct, (key, group) => [key, group]))
  const groupOf = new Int32Array(keys.length)
  for (let at = 0; at < keys.length; at++) groupOf[at] = groupOfKey.get(keys[at]) ?? -1
  return { groupOf, count: distinct.length }
}

/** Groups a category by its levels, and a number or a date into about this many quantile bands. Missing values form a group of their own. */
export function groupsByBand(column: Column, rows: Int32Array, bands: number): Grouping {
  const fineGroups = new Uint16Array(rows.length)
  if (hasLevels(column)) groupByLevel(column, rows, fineGroups)
  else groupByQuantile(column, rows, fineGroups)
  const groupsPerBand = hasLevels(column) ? 1 : MAX_GROUPS / bands
  return groupsByKey(tabulate(rows.length, (at) => Math.floor(fineGroups[at] / groupsPerBand)))
}

/** Returns an array of 0s and 1s for each of the commonest codes. With two codes, one array says it all. */
function indicatorsOf(codes: Float64Array): Series {
  const counts = new Map<number, number>()
  for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1)
  const commonest = [...counts].sort(([codeA, countA], [codeB, countB]) => countB - countA || codeA - codeB)
  return commonest
    .slice(0, counts.size === 2 ? 1 : MAX_INDICATORS)
    .map(([wanted]) => codes.map((code) => (code === wanted ? 1 : 0)))
}

/** Clips the numbers to their 1st and 99th percentiles, so that no wild value decides a test. Missing ones take the median. */
function winsorised(values: Float64Array): Float64Array {
  const present = values.filter((value) => !Number.isNaN(value))
  const [low, median, high] = quantilesOf(present, [0.01, 0.5, 0.99])
  return values.map((value) => (Number.isNaN(value) ? median : Math.max(low, Math.min(high, value))))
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

export function groupSizes({ groupOf, count }: Grouping): Float64Array {
  const sizes = new Float64Array(count)
  for (const group of groupOf) if (group >= 0) sizes[group]++
  return sizes
}

export function groupMeans(values: Float64Array, grouping: Grouping): Float64Array {
  const sizes = groupSizes(grouping)
  const means = new Float64Array(grouping.count)
  grouping.groupOf.forEach((group, at) => {
    if (group >= 0) means[group] += values[at] / sizes[group]
  })
  return means
}

/** Returns the residuals: each value less the mean of its group. */
export function withoutGroupMeans(series: Series, grouping: Grouping): Series {
  return series.map((values) => {
    const means = groupMeans(values, grouping)
    const overall = meanOf(values)
    return values.map((value, at) => value - (means[grouping.groupOf[at]] ?? overall))
  })
}

/** Turns an F ratio into a z-score, by way of its cube root, which is nearly normal (Paulson, 1942). */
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

/** The share of its degrees of freedom that a variance keeps. A rare class, or a long tail, leaves it few. */
function freedomShare(series: Series): number {
  const kurtoses = series.map((values) => {
    const { mean, deviation } = meanAndDeviation(values)
    return meanOf(values.map((value) => ((value - mean) / deviation) ** 4)) || NORMAL_KURTOSIS
  })
  return Math.min(1, (2 * series.length) / (meanOf(kurtoses) - 1))
}

/** Measures how far the groups differ in the series. */
export function groupEffects(series: Series, grouping: Grouping): GroupEffects {
  const { groupOf, count } = grouping
  const sizes = groupSizes(grouping)
  const rows = sumOf(sizes)
  if (count < 2 || rows - count < MIN_RESIDUAL_FREEDOM) return NO_EFFECTS

  // These are the mean squares within the groups, between all groups, and between neighbouring groups. They are equal if the
  // groups make no difference.
  let within = 0
  let between = 0
  let jumps = 0
  for (const values of series) {
    const means = groupMeans(values, grouping)
    const overall = meanOf(means, sizes)
    groupOf.forEach((group, at) => {
      if (group >= 0) within += (values[at] - means[group]) ** 2 / (rows - count)
    })
    means.forEach((mean, group) => {
      between += (sizes[group] * (mean - overall) ** 2) / (count - 1)
      if (group === 0) return
      const jump = mean - means[group - 1]
      jumps += jump ** 2 / (1 / sizes[group] + 1 / sizes[group - 1]) / (count - 1)
    })
  }
  // Rounding alone leaves a constant series with a trace of variance.
  const isConstant = series.every((values) => values.every((value) => value === values[0]))
  if (isConstant || !(between > within)) return NO_EFFECTS

  const typicalSize = (rows - sizes.reduce((sum, size) => sum + size ** 2, 0) / rows) / (count - 1)
  const groupVariance = (between - within) / typicalSize
  const residualFreedom = (rows - count) * freedomShare(series)
  return {
    likeness: groupVariance / (groupVariance + within),
    zScore: zScoreOfRatio(between / within, count - 1, residualFreedom),
    // Successive differences overlap, and so have two thirds of the degrees of freedom (von Neumann, 1941).
    jumpZScore: zScoreOfRatio(jumps / within || 0, (2 * (count - 1)) / 3, residualFreedom),
    roughness: (jumps - within) / (between - within)
  }
}

/** True if the groups clearly differ, and their order does not say how. */
export function isRough({ jumpZScore, roughness }: GroupEffects): boolean {
  return jumpZScore > CLEAR_Z_SCORE && roughness > ROUGHNESS_LIMIT
}

/*
 * A subject is who or what a row is about: a patient, a firm. Where each has several rows, a random split tests on
 * subjects that the model has met, and flatters it. A category also repeats, but new rows have the same levels, so it is
 * a feature. Many small groups of like rows are subjects, and a few large groups are a category.
 */
import { meanAndDeviation, meanOf, sumOf } from '../numeric/statistics'
import { isProse } from '../settings/text-defaults'
import { allRows, type Column, hasLevels } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { IDENTIFIER_NAME, SUBJECT_NAME, wordsOf } from './column-names'
import { type Evidence, possibleLabels } from './evidence'
import {
  CLEAR_EVIDENCE,
  columnSeries,
  groupEffects,
  type GroupEffects,
  type Grouping,
  groupsByValue,
  groupSizes,
  isRough
} from './group-effects'

export interface Subjects {
  column: string
  count: number
  /** Each subject has one value of the target in all its rows. */
  hasOneTarget: boolean
}

const LEAST_GROUPS = 10
/** So few groups are subjects only if each has one outcome, and features that nearly repeat. */
const LEAST_PLAIN_GROUPS = 6
/** Without a hint from the name, it takes this many groups. */
const LEAST_UNNAMED_GROUPS = 20
/** So many judged rows must repeat an earlier row's value. */
const LEAST_REPEATS = 20
/** Groups of this many rows, on average, are large. */
const LARGE_GROUP = 10
/** The share of the target's variance that must lie between the groups. */
const LEAST_TARGET_SHARE = 0.1
const MOST_FEATURES_COMPARED = 20

/** How a column's groups lie in the whole table. */
interface Layout {
  count: number
  meanSize: number
  /** The share of the rows that are not alone in their group. */
  repeatedShare: number
  /** A group's rows follow one another, or all groups have the same size. Rows that were drawn one by one do neither. */
  isByDesign: boolean
}

function layoutOf(column: Column, rowCount: number): Layout {
  const grouping = groupsByValue(column, allRows(rowCount))
  const { groupOf, count } = grouping
  const sizes = groupSizes(grouping)
  const rows = sumOf(sizes)
  const adjacentRepeats = groupOf.filter((group, row) => group >= 0 && group === groupOf[row - 1]).length
  const { mean, deviation } = meanAndDeviation(sizes)
  return {
    count,
    meanSize: mean,
    repeatedShare: sumOf(sizes.filter((size) => size > 1)) / rows,
    // Drawn one by one, the sizes would have a variance of about the number of repeats in a group, or more.
    isByDesign: adjacentRepeats > 0.8 * (rows - count) || deviation ** 2 < 0.3 * (mean - 1)
  }
}

/** How alike a group's rows are in each of the other features. */
function featureEffects(column: Column, grouping: Grouping, { usable, rows }: Evidence): GroupEffects[] {
  const others = usable.filter((other) => other !== column)
  const stride = Math.ceil(others.length / MOST_FEATURES_COMPARED)
  return others
    .filter((_, place) => place % stride === 0)
    .map((other) => groupEffects(columnSeries(other, rows), grouping))
}

/** With fewer than three groups for each class, the groups are more likely the classes under other names. */
function canBeFewSubjects({ count }: Grouping, { target }: Evidence): boolean {
  return count >= Math.max(LEAST_PLAIN_GROUPS, hasClasses(target) ? 3 * target.classes.length : 0)
}

function subjectsIn(column: Column, evidence: Evidence): (Subjects & { share: number }) | null {
  if (hasLevels(column) && column.levels.length < LEAST_PLAIN_GROUPS) return null
  const grouping = groupsByValue(column, evidence.rows)
  const words = wordsOf(column.name)
  const isNamed = SUBJECT_NAME.test(words) || IDENTIFIER_NAME.test(words)
  const areFew = grouping.count < (isNamed ? LEAST_GROUPS : LEAST_UNNAMED_GROUPS)
  if (areFew && !(canBeFewSubjects(grouping, evidence) && (isNamed || hasLevels(column)))) return null
  if (sumOf(groupSizes(grouping)) - grouping.count < LEAST_REPEATS) return null
  const inTarget = groupEffects(evidence.series, grouping)
  if (inTarget.evidence < (isNamed ? 3 : CLEAR_EVIDENCE) || inTarget.share < LEAST_TARGET_SHARE) return null

  const inFeatures = featureEffects(column, grouping, evidence)
  // Rows with the same measurement are alike too, but no more than rows with nearly the same.
  const couldBeMeasurement = !hasLevels(column) && !isNamed
  const roughFeatures = inFeatures.filter(isRough).length
  if (couldBeMeasurement && !isRough(inTarget) && roughFeatures <= inFeatures.length / 2) return null
  const layout = layoutOf(column, evidence.table.rowCount)
  if (layout.repeatedShare < (couldBeMeasurement ? 0.6 : 0.1)) return null

  const hasOneTarget = inTarget.share > (hasClasses(evidence.target) ? 0.9 : 0.9999)
  if (areFew && !(hasOneTarget && areMeasuredRepeatedly(inFeatures, isNamed))) return null
  const areSubjects =
    hasOneTarget ||
    (layout.meanSize < LARGE_GROUP
      ? areSmallSubjects(column, layout, inFeatures)
      : areMeasuredRepeatedly(inFeatures, SUBJECT_NAME.test(words)))
  return areSubjects
    ? { column: column.name, count: layout.count, hasOneTarget, share: inTarget.share }
    : null
}

/** Small groups are subjects, unless nothing but the target sets them apart from the levels of a large category. */
function areSmallSubjects(column: Column, layout: Layout, inFeatures: GroupEffects[]): boolean {
  const words = wordsOf(column.name)
  const isNamed =
    SUBJECT_NAME.test(words) || (IDENTIFIER_NAME.test(words) && layout.meanSize < LARGE_GROUP / 2)
  const likeness = meanOf(inFeatures.map(({ share }) => share))
  return isNamed || column.type === 'text' || layout.isByDesign || likeness > (hasLevels(column) ? 0.3 : 0.6)
}

/** Large groups are subjects only if the features nearly repeat within each. A fixed trait, such as a store's area, does not count. */
function areMeasuredRepeatedly(inFeatures: GroupEffects[], isNamed: boolean): boolean {
  const likeness = meanOf(inFeatures.map(({ share }) => (share > 0.999_999 ? 0 : share)))
  return likeness > (isNamed ? 0.4 : 0.7)
}

/** The columns that name repeated subjects. The first is the one to split by: that whose rows are most alike. */
export function findSubjects(evidence: Evidence): Subjects[] {
  const { table, target } = evidence
  const columns = table.columns.filter((column) => column.name !== target.name && !isProse(column))
  return possibleLabels(columns)
    .flatMap((column) => subjectsIn(column, evidence) ?? [])
    .sort((a, b) => Math.round(20 * (b.share - a.share)))
    .map(({ share, ...subjects }) => subjects)
}

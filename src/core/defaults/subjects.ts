/*
 * A subject is who or what a row is about, such as a patient or a firm. Where each has several rows, a random split tests on
 * subjects that the model has met, and flatters it. A category also repeats, but new rows have the same levels, so it is
 * a feature. As a rule, many small groups of like rows are subjects, and a few large groups are a category.
 *
 * The "likeness" of a group's rows is the intraclass correlation: the share of a variance that lies between the groups.
 */
import { meanAndDeviation, meanOf, sumOf } from '../numeric/statistics'
import { isProse } from '../settings/text-defaults'
import { allRows, type Column, hasLevels } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import { refuseWithoutTarget, type Target } from '../tasks/target'
import { IDENTIFIER_NAME, namesSubject, SUBJECT_NAME, wordsOf } from './column-names'
import { possibleLabels, type TrainingSample } from './training-sample'
import {
  CLEAR_Z_SCORE,
  groupEffects,
  type GroupEffects,
  type Grouping,
  groupsByValue,
  groupSizes,
  isRough,
  seriesOfColumn
} from './group-effects'

export interface Subjects {
  column: string
  count: number
  /** True if each subject has the same value of the target in all its rows. */
  hasOneTarget: boolean
}

/** What a column must show to name subjects. A column whose name hints at them has less to prove. */
const requirements = {
  hinted: { groups: 10, targetZScore: 3 },
  unhinted: { groups: 20, targetZScore: CLEAR_Z_SCORE }
}
/** Fewer groups than required, down to this many, are subjects if each has one outcome and features that nearly repeat. */
const MIN_GROUPS = 6
/** With fewer groups than this for each class, the groups are more likely the classes under other names. */
const MIN_GROUPS_PER_CLASS = 3
/** This many of the sample's rows must repeat an earlier row's value. */
const MIN_REPEATS = 20
/** This share of the table's rows must share their value with another row. */
const leastRepeatedShare = { labels: 0.1, possibleMeasurements: 0.6 }
/** Groups of this many rows, on average, are large. */
const LARGE_GROUP = 10
const MAX_FEATURES_COMPARED = 20

const MIN_TARGET_LIKENESS = 0.1
/** From this likeness in the target, each group has one outcome. */
const oneTargetLikeness = { classes: 0.9, numbers: 0.9999 }
/** The likeness in the features that makes small groups subjects. */
const smallGroupLikeness = { levels: 0.3, numbers: 0.6 }
/** The likeness in the features that shows repeated measurements. */
const repeatedLikeness = { hinted: 0.4, unhinted: 0.7 }
/** A feature with more likeness than this is a fixed trait of the group, such as a store's area. */
const FIXED_TRAIT_LIKENESS = 0.999_999
/** Two columns tie, and keep the table's order, if their likeness differs by less than half of one such step. */
const LIKENESS_STEPS = 20

/** A group's rows follow one another if this share of the repeats are adjacent. */
const MIN_ADJACENT_SHARE = 0.8
/** Groups have the same size if their sizes vary by less than this share of what rows drawn one by one would give. */
const MAX_SIZE_VARIANCE = 0.3

/** How a column's groups lie in the whole table. */
interface Layout {
  count: number
  meanSize: number
  /** The share of the rows that are not alone in their group. */
  repeatedShare: number
  /** True if a group's rows follow one another, or all groups have the same size. Rows that were drawn one by one do neither. */
  isByDesign: boolean
}

function layoutOf(column: Column, rowCount: number): Layout {
  const grouping = groupsByValue(column, allRows(rowCount))
  const { groupOf, count } = grouping
  const sizes = groupSizes(grouping)
  const rows = sumOf(sizes)
  const adjacentRepeats = groupOf.filter((group, row) => group >= 0 && group === groupOf[row - 1]).length
  const areAdjacent = adjacentRepeats > MIN_ADJACENT_SHARE * (rows - count)
  const { mean, deviation } = meanAndDeviation(sizes)
  // Drawn one by one, the sizes would have a variance of about the number of repeats in a group, or more.
  const haveSameSize = deviation ** 2 < MAX_SIZE_VARIANCE * (mean - 1)
  return {
    count,
    meanSize: mean,
    repeatedShare: sumOf(sizes.filter((size) => size > 1)) / rows,
    isByDesign: areAdjacent || haveSameSize
  }
}

/** How alike a group's rows are in each of the other features. */
function featureEffects(
  column: Column,
  grouping: Grouping,
  { features, rows }: TrainingSample
): GroupEffects[] {
  const others = features.filter((other) => other !== column)
  const stride = Math.ceil(others.length / MAX_FEATURES_COMPARED)
  return others
    .filter((_, index) => index % stride === 0)
    .map((other) => groupEffects(seriesOfColumn(other, rows), grouping))
}

function canBeFewSubjects({ count }: Grouping, target: Target): boolean {
  const classCount = hasClasses(target) ? target.classes.length : 0
  return count >= Math.max(MIN_GROUPS, MIN_GROUPS_PER_CLASS * classCount)
}

function hasOneTargetEach({ likeness }: GroupEffects, target: Target): boolean {
  return byTask<Target, boolean>(target, {
    classify: () => likeness > oneTargetLikeness.classes,
    regress: () => likeness > oneTargetLikeness.numbers,
    outliers: refuseWithoutTarget
  })
}

/** Small groups are subjects, unless nothing but the target sets them apart from the levels of a large category. */
function areSmallGroupsSubjects(column: Column, layout: Layout, inFeatures: GroupEffects[]): boolean {
  const name = wordsOf(column.name)
  const isHinted =
    SUBJECT_NAME.test(name) || (IDENTIFIER_NAME.test(name) && layout.meanSize < LARGE_GROUP / 2)
  if (isHinted || column.type === 'text' || layout.isByDesign) return true
  const meanLikeness = meanOf(inFeatures.map(({ likeness }) => likeness))
  return meanLikeness > (hasLevels(column) ? smallGroupLikeness.levels : smallGroupLikeness.numbers)
}

/** True if the features nearly repeat within each group. Fixed traits do not count. */
function areMeasuredRepeatedly(inFeatures: GroupEffects[], isHinted: boolean): boolean {
  const meanLikeness = meanOf(
    inFeatures.map(({ likeness }) => (likeness > FIXED_TRAIT_LIKENESS ? 0 : likeness))
  )
  return meanLikeness > (isHinted ? repeatedLikeness.hinted : repeatedLikeness.unhinted)
}

/** Rows with the same measurement are alike too, but no more than rows with nearly the same. Labels have no such smoothness. */
function behavesLikeLabels(inTarget: GroupEffects, inFeatures: GroupEffects[]): boolean {
  return isRough(inTarget) || inFeatures.filter(isRough).length > inFeatures.length / 2
}

/** Returns the subjects that a column names, with their likeness in the target, or null. The cheaper tests come first. */
function testForSubjects(
  column: Column,
  sample: TrainingSample
): { subjects: Subjects; likeness: number } | null {
  const { table, target, rows, targetSeries } = sample
  if (hasLevels(column) && column.levels.length < MIN_GROUPS) return null
  const isHinted = namesSubject(column.name)
  const required = isHinted ? requirements.hinted : requirements.unhinted
  const couldBeMeasurement = !hasLevels(column) && !isHinted

  // There must be enough groups, and enough rows that repeat.
  const grouping = groupsByValue(column, rows)
  const areFew = grouping.count < required.groups
  if (areFew && (couldBeMeasurement || !canBeFewSubjects(grouping, target))) return null
  if (sumOf(groupSizes(grouping)) - grouping.count < MIN_REPEATS) return null

  // A group's rows must be alike in the target, or a random split would do no harm.
  const inTarget = groupEffects(targetSeries, grouping)
  if (inTarget.zScore < required.targetZScore || inTarget.likeness < MIN_TARGET_LIKENESS) return null

  // The column must not be a measurement.
  const inFeatures = featureEffects(column, grouping, sample)
  if (couldBeMeasurement && !behavesLikeLabels(inTarget, inFeatures)) return null
  const layout = layoutOf(column, table.rowCount)
  const leastRepeated = couldBeMeasurement
    ? leastRepeatedShare.possibleMeasurements
    : leastRepeatedShare.labels
  if (layout.repeatedShare < leastRepeated) return null

  // The column must not be a category.
  const hasOneTarget = hasOneTargetEach(inTarget, target)
  let areSubjects: boolean
  if (areFew) areSubjects = hasOneTarget && areMeasuredRepeatedly(inFeatures, isHinted)
  else if (hasOneTarget) areSubjects = true
  else if (layout.meanSize < LARGE_GROUP) areSubjects = areSmallGroupsSubjects(column, layout, inFeatures)
  else areSubjects = areMeasuredRepeatedly(inFeatures, SUBJECT_NAME.test(wordsOf(column.name)))
  if (!areSubjects) return null
  return { subjects: { column: column.name, count: layout.count, hasOneTarget }, likeness: inTarget.likeness }
}

/** Finds the columns that name repeated subjects. The first is the one to split by, since its rows are most alike. */
export function findSubjects(sample: TrainingSample): Subjects[] {
  const { table, target } = sample
  const columns = table.columns.filter((column) => column.name !== target.name && !isProse(column))
  return possibleLabels(columns)
    .flatMap((column) => testForSubjects(column, sample) ?? [])
    .sort((a, b) => Math.round(LIKENESS_STEPS * (b.likeness - a.likeness)))
    .map(({ subjects }) => subjects)
}

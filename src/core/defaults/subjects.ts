/*
 * Detects columns that identify subjects. A subject is the person or thing that a row describes, such as a patient or
 * a firm. If subjects have several rows each, a random split tests the model on subjects that it was trained on, and
 * the metrics are optimistic.
 *
 * The values of a category also repeat, but new rows have the same levels, so a category is a valid feature. In
 * general, many small groups of similar rows are subjects, and a few large groups are a category.
 *
 * The "likeness" of a group's rows is the intraclass correlation: the share of the variance that lies between the
 * groups.
 */
import { Memo } from '../memo'
import { hashWords } from '../numeric/hash'
import { meanAndDeviation, sumOf } from '../numeric/statistics'
import { isProse } from '../settings/text-defaults'
import { allRows, arraysOf, type Column, hasLevels } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import { refuseWithoutTarget, type Target } from '../tasks/target'
import { IDENTIFIER_NAME, namesSubject, SUBJECT_NAME, wordsOf } from './column-names'
import { possibleLabels, type TrainingSample } from './training-sample'
import {
  CLEAR_Z_SCORE,
  groupEffects,
  type GroupEffects,
  type SampleGroups,
  groupsByValue,
  isRough
} from './group-effects'

export interface Subjects {
  column: string
  count: number
  /** True if each subject has the same value of the target in all its rows. */
  hasOneTarget: boolean
}

/**
 * The minimum group count and target z-score for a subject column. "Hinted" means that the column's name suggests
 * subjects.
 */
const requirements = {
  hinted: { groupCount: 10, targetZScore: 3 },
  unhinted: { groupCount: 20, targetZScore: CLEAR_Z_SCORE }
}
/**
 * The absolute minimum group count. Below `requirements`, each group must have one outcome and nearly identical
 * features.
 */
const MIN_GROUPS = 6
/** With fewer groups per class than this, the groups are more likely to be other names for the classes. */
const MIN_GROUPS_PER_CLASS = 3
/** The minimum number of sampled rows that repeat the value of an earlier row. */
const MIN_REPEATS = 20
/** The minimum share of the table's rows that have the same value as another row. */
const minRepeatedShares = { labels: 0.1, possibleMeasurements: 0.6 }
/** The mean size from which groups count as large. */
const LARGE_GROUP = 10
const MAX_FEATURES_COMPARED = 20

const MIN_TARGET_LIKENESS = 0.1
/** Above this likeness in the target, each group is considered to have a single outcome. */
const oneTargetLikeness = { classes: 0.9, numbers: 0.9999 }
/** Small groups are subjects if their mean likeness in the features exceeds this value. */
const smallGroupLikeness = { levels: 0.3, numbers: 0.6 }
/** Above this mean likeness in the features, a group's rows are considered repeated measurements of one subject. */
const repeatedLikeness = { hinted: 0.4, unhinted: 0.7 }
/** A feature with more likeness than this is a fixed trait of the group, such as a store's area. */
const FIXED_TRAIT_LIKENESS = 0.999_999
/**
 * When columns are ranked, differences in likeness are rounded to 1 / `LIKENESS_STEPS`. Tied columns keep the table's
 * order.
 */
const LIKENESS_STEPS = 20

/** Groups count as contiguous if more than this share of the repeated values directly follow the same value. */
const MIN_ADJACENT_SHARE = 0.8
/**
 * Groups count as equal in size if the variance of their sizes is below this share of the variance under independent
 * sampling.
 */
const MAX_SIZE_VARIANCE = 0.3

/** The sizes and arrangement of a column's groups in the whole table. */
interface GroupLayout {
  count: number
  meanSize: number
  /** The share of the rows that are not alone in their group. */
  repeatedShare: number
  /** True if the groups are contiguous or equal in size. Neither happens when rows are sampled independently. */
  isStructured: boolean
}

function layoutOf(column: Column, rowCount: number): GroupLayout {
  const { groupOf, count, sizes } = groupsByValue(column, allRows(rowCount))
  const rowsWithValue = sumOf(sizes)
  let adjacentRepeats = 0
  for (let row = 1; row < rowCount; row++)
    if (groupOf[row] >= 0 && groupOf[row] === groupOf[row - 1]) adjacentRepeats++
  const areAdjacent = adjacentRepeats > MIN_ADJACENT_SHARE * (rowsWithValue - count)
  const { mean, deviation } = meanAndDeviation(sizes)
  // Under independent sampling, the variance of the sizes would be about `mean - 1` or more.
  const haveSameSize = deviation ** 2 < MAX_SIZE_VARIANCE * (mean - 1)
  return {
    count,
    meanSize: mean,
    repeatedShare: sumOf(sizes.filter((size) => size > 1)) / rowsWithValue,
    isStructured: areAdjacent || haveSameSize
  }
}

/** For each of some features, a function that measures a grouping's effects on it the first time that it is called. */
type FeatureEffects = (() => GroupEffects)[]

/** Prepares to measure the grouping's effects on the other features, or on a sample of them in a wide table. */
function featureEffects(
  column: Column,
  grouping: SampleGroups,
  { features, seriesOf }: TrainingSample
): FeatureEffects {
  const others = features.filter((other) => other !== column)
  const stride = Math.ceil(others.length / MAX_FEATURES_COMPARED)
  return others
    .filter((_, index) => index % stride === 0)
    .map((other) => {
      let effects: GroupEffects | undefined
      return () => (effects ??= groupEffects(seriesOf(other), grouping))
    })
}

/**
 * True if the mean of `valueOf` over the features exceeds `limit`. Its values lie between 0 and 1, so the answer is
 * often certain before every feature has been measured.
 */
function isMeanAbove(
  limit: number,
  effects: FeatureEffects,
  valueOf: (effects: GroupEffects) => number
): boolean {
  const neededSum = limit * effects.length
  let sum = 0
  for (const [index, measure] of effects.entries()) {
    const highestPossibleSum = sum + effects.length - index
    if (highestPossibleSum <= neededSum) return false
    sum += valueOf(measure())
    if (sum > neededSum) return true
  }
  return false
}

function canBeFewSubjects({ count }: SampleGroups, target: Target): boolean {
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

/**
 * Small groups are subjects if the column's name, type or layout suggests so, or if their rows have similar features.
 * Otherwise they may be the levels of a category with many levels.
 */
function areSmallGroupsSubjects(
  column: Column,
  layout: GroupLayout,
  effectsOnFeatures: FeatureEffects
): boolean {
  const name = wordsOf(column.name)
  const isHinted =
    SUBJECT_NAME.test(name) || (IDENTIFIER_NAME.test(name) && layout.meanSize < LARGE_GROUP / 2)
  if (isHinted || column.type === 'text' || layout.isStructured) return true
  const limit = hasLevels(column) ? smallGroupLikeness.levels : smallGroupLikeness.numbers
  return isMeanAbove(limit, effectsOnFeatures, ({ likeness }) => likeness)
}

/**
 * True if the features are nearly identical within each group. Features that are exactly constant in each group count
 * as 0.
 */
function areMeasuredRepeatedly(effectsOnFeatures: FeatureEffects, isHinted: boolean): boolean {
  const limit = isHinted ? repeatedLikeness.hinted : repeatedLikeness.unhinted
  return isMeanAbove(limit, effectsOnFeatures, ({ likeness }) =>
    likeness > FIXED_TRAIT_LIKENESS ? 0 : likeness
  )
}

/**
 * True if the effects are rough in the target or in most features. Nearby values of a measurement have similar
 * effects, whereas nearby labels do not.
 */
function behavesLikeLabels(effectsOnTarget: GroupEffects, effectsOnFeatures: FeatureEffects): boolean {
  return (
    isRough(effectsOnTarget) || isMeanAbove(1 / 2, effectsOnFeatures, (effects) => (isRough(effects) ? 1 : 0))
  )
}

/**
 * Returns the subjects that a column identifies and their likeness in the target, or null if it identifies none.
 * Cheaper tests run first.
 */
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
  const hasFewGroups = grouping.count < required.groupCount
  if (hasFewGroups && (couldBeMeasurement || !canBeFewSubjects(grouping, target))) return null
  if (sumOf(grouping.sizes) - grouping.count < MIN_REPEATS) return null

  // A group's rows must be alike in the target, or a random split would do no harm.
  const effectsOnTarget = groupEffects(targetSeries, grouping)
  if (effectsOnTarget.zScore < required.targetZScore || effectsOnTarget.likeness < MIN_TARGET_LIKENESS)
    return null

  // The column must not be a measurement.
  const effectsOnFeatures = featureEffects(column, grouping, sample)
  if (couldBeMeasurement && !behavesLikeLabels(effectsOnTarget, effectsOnFeatures)) return null
  const layout = layoutOf(column, table.rowCount)
  const minRepeatedShare = couldBeMeasurement
    ? minRepeatedShares.possibleMeasurements
    : minRepeatedShares.labels
  if (layout.repeatedShare < minRepeatedShare) return null

  // The column must not be a category.
  const hasOneTarget = hasOneTargetEach(effectsOnTarget, target)
  let areSubjects: boolean
  if (hasFewGroups) areSubjects = hasOneTarget && areMeasuredRepeatedly(effectsOnFeatures, isHinted)
  else if (hasOneTarget) areSubjects = true
  else if (layout.meanSize < LARGE_GROUP)
    areSubjects = areSmallGroupsSubjects(column, layout, effectsOnFeatures)
  else areSubjects = areMeasuredRepeatedly(effectsOnFeatures, SUBJECT_NAME.test(wordsOf(column.name)))
  if (!areSubjects) return null
  return {
    subjects: { column: column.name, count: layout.count, hasOneTarget },
    likeness: effectsOnTarget.likeness
  }
}

/**
 * Finds the columns that identify repeated subjects, in descending order of likeness. The first is the one to split
 * by.
 */
export function findSubjects(sample: TrainingSample): Subjects[] {
  const { table, target, rows, features } = sample
  const cells = [...table.columns, ...features].flatMap(arraysOf)
  const headings = table.columns.map(({ name, type, computed }) => [name, type, computed !== undefined])
  const parameters = [headings, target.name, target.task, hashWords(Uint32Array.from(rows))]
  return foundSubjects.get(cells, parameters, () => findSubjectsAfresh(sample))
}

/** Caches the subjects, since choosing the defaults and evaluating each test set all look for them in the same rows. */
const foundSubjects = new Memo(1 << 20)

function findSubjectsAfresh(sample: TrainingSample): Subjects[] {
  const { table, target } = sample
  const columns = table.columns.filter((column) => column.name !== target.name && !isProse(column))
  return possibleLabels(columns)
    .flatMap((column) => testForSubjects(column, sample) ?? [])
    .sort((a, b) => Math.round(LIKENESS_STEPS * (b.likeness - a.likeness)))
    .map(({ subjects }) => subjects)
}

// Whole numbers that are labels and not amounts: postcodes, store numbers, and identifiers with holes between them.
import { without } from '../named'
import { sumOf } from '../numeric/statistics'
import { type Column, hasLevels } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { CODE_NAME, wordsOf } from './column-names'
import { type TrainingSample, possibleLabels } from './training-sample'
import { holdsWholeNumbers } from './exclusion'
import {
  groupEffects,
  type Grouping,
  groupsByBand,
  groupsByValue,
  groupSizes,
  isRough,
  ROUGHNESS_LIMIT,
  type Series,
  withoutGroupMeans
} from './group-effects'

/** With fewer values, a kernel can give each its own effect anyway. */
const MIN_CODES = 10
/** At most this share of the rows may have a value of their own, since as many new rows will have an unknown code. */
const MAX_UNIQUE_SHARE = 0.1
/** A column that is named like a code needs only this many values. */
const MIN_NAMED_CODES = 3
/** From this z-score, the target differs enough between the values to tell whether it follows a curve. */
const CURVE_Z_SCORE = 3
const MAX_COLUMNS_TAKEN_OFF = 20
const BANDS_TAKEN_OFF = 16

const MIN_SORTED_ROWS = 30
/** A sorted column says nothing about the target if this many bands of it differ by less than this z-score. */
const SORTED_BANDS = 8
const UNRELATED_Z_SCORE = 2

/** The target, less what each of these columns explains in turn. A code's effect is then easier to see. */
function residualsAfter(columns: Column[], { targetSeries, rows }: TrainingSample): Series {
  const coarseColumns = columns.filter((column) => !hasLevels(column) || column.levels.length < MIN_CODES)
  let residuals = targetSeries
  for (const column of coarseColumns.slice(0, MAX_COLUMNS_TAKEN_OFF)) {
    residuals = withoutGroupMeans(residuals, groupsByBand(column, rows, BANDS_TAKEN_OFF))
  }
  return residuals
}

/** True if nearly every value is met again, apart from the commonest, which in an amount or a count is often 0. */
function valuesRecur(grouping: Grouping): boolean {
  const sizes = groupSizes(grouping).sort().subarray(0, -1)
  return sizes.filter((size) => size === 1).length <= MAX_UNIQUE_SHARE * sumOf(sizes)
}

/** True if one value has most of the rows. */
function isMostlyOneValue(grouping: Grouping): boolean {
  const sizes = groupSizes(grouping)
  const half = sumOf(sizes) / 2
  return sizes.some((size) => size > half)
}

/** Finds the features whose values each have an effect of their own, which has nothing to do with their size. */
export function findCodes(sample: TrainingSample): Column[] {
  const { table, features, rows, targetSeries } = sample
  // A formula reads its columns as numbers, and a model reads each column in one way.
  const inFormulas = table.columns.flatMap(({ computed }) => computed?.inputs ?? [])
  const recurring = possibleLabels(without(features, inFormulas))
    .filter((column) => !hasLevels(column))
    .map((column) => ({ column, grouping: groupsByValue(column, rows) }))
    .filter(({ grouping }) => valuesRecur(grouping))
  const recurringColumns = recurring.map(({ column }) => column)
  // Each of many classes may have a narrow range of a coarse measurement to itself, which looks rough too.
  const leastCodes = targetSeries.length > 1 ? 2 * MIN_CODES : MIN_CODES
  // The residuals are costly, and so are computed only if some column needs them.
  let residuals: Series | undefined

  function holdsCodes(column: Column, grouping: Grouping): boolean {
    if (CODE_NAME.test(wordsOf(column.name))) return grouping.count >= MIN_NAMED_CODES
    if (grouping.count < leastCodes || isMostlyOneValue(grouping)) return false
    const effects = groupEffects(targetSeries, grouping)
    const followsCurve = effects.zScore > CURVE_Z_SCORE && effects.roughness < ROUGHNESS_LIMIT
    if (followsCurve) return false
    if (isRough(effects)) return true
    residuals ??= residualsAfter(without(features, recurringColumns), sample)
    return isRough(groupEffects(residuals, grouping))
  }
  return recurring.filter(({ column, grouping }) => holdsCodes(column, grouping)).map(({ column }) => column)
}

function isSortedByClass({ target, rows }: TrainingSample): boolean {
  if (!hasClasses(target)) return false
  const changes = rows.filter((row, at) => at > 0 && target.labels[row] !== target.labels[rows[at - 1]])
  return changes.length < target.classes.length
}

/** True for a leading column of rising whole numbers that only number the rows. */
export function isSortedIdentifier(column: Column, sample: TrainingSample): boolean {
  const { table, rows, targetSeries } = sample
  if (column !== table.columns[0] || column.type !== 'number' || table.columns.length <= 2) return false
  const { values } = column
  const rises = values.every((value, row) => row === 0 || value > values[row - 1])
  if (!rises || values.length < MIN_SORTED_ROWS || !holdsWholeNumbers(column)) return false
  // A file may also be sorted by a real measurement, which says something about the target. But so do row numbers, if the
  // file is sorted by class.
  if (isSortedByClass(sample)) return true
  return groupEffects(targetSeries, groupsByBand(column, rows, SORTED_BANDS)).zScore < UNRELATED_Z_SCORE
}

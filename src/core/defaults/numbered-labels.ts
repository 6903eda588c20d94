// Detects integer columns that are labels rather than amounts: postcodes, store numbers and non-consecutive row
// identifiers. In this file, a "code" is such a numeric label.
import { without } from '../named'
import { sumOf } from '../numeric/statistics'
import { type Column, hasLevels } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { CODE_NAME, wordsOf } from './column-names'
import { type TrainingSample, possibleLabels } from './training-sample'
import { holdsWholeNumbers } from './exclusion'
import {
  groupEffects,
  type SampleGroups,
  groupsByBand,
  groupsByValue,
  isRough,
  ROUGHNESS_LIMIT,
  type Series,
  withoutGroupMeans
} from './group-effects'

/**
 * The minimum number of distinct codes. With fewer, a kernel can fit each value separately even if it is read as a
 * number.
 */
const MIN_CODES = 10
/** The maximum share of rows with a unique value. About the same share of new rows will have an unknown code. */
const MAX_UNIQUE_SHARE = 0.1
/** The minimum number of distinct codes if the column's name matches `CODE_NAME`. */
const MIN_NAMED_CODES = 3
/** The minimum z-score at which the target varies enough between values to test whether it follows a curve. */
const CURVE_Z_SCORE = 3
const MAX_COLUMNS_SUBTRACTED = 20
const BANDS_PER_SUBTRACTED_COLUMN = 16

const MIN_SORTED_ROWS = 30
/**
 * A sorted column is split into `SORTED_BANDS` bands. It is unrelated to the target if their z-score is below
 * `UNRELATED_Z_SCORE`.
 */
const SORTED_BANDS = 8
const UNRELATED_Z_SCORE = 2

/**
 * Returns the target after subtracting the effect of each column in turn. The effect of a code is easier to detect in
 * these residuals.
 */
function residualsAfter(columns: Column[], { targetSeries, rows }: TrainingSample): Series {
  const coarseColumns = columns.filter((column) => !hasLevels(column) || column.levels.length < MIN_CODES)
  let residuals = targetSeries
  for (const column of coarseColumns.slice(0, MAX_COLUMNS_SUBTRACTED)) {
    residuals = withoutGroupMeans(residuals, groupsByBand(column, rows, BANDS_PER_SUBTRACTED_COLUMN))
  }
  return residuals
}

/**
 * True if nearly every value occurs more than once. Ignores the most common value, which is often 0 in an amount or a
 * count.
 */
function valuesRecur(grouping: SampleGroups): boolean {
  const sizes = grouping.sizes.toSorted().subarray(0, -1)
  return sizes.filter((size) => size === 1).length <= MAX_UNIQUE_SHARE * sumOf(sizes)
}

/** True if more than half of the rows have the same value. */
function isMostlyOneValue({ sizes }: SampleGroups): boolean {
  const half = sumOf(sizes) / 2
  return sizes.some((size) => size > half)
}

/**
 * Finds the numeric features that are codes: each value has its own effect on the target, unrelated to its magnitude.
 */
export function findCodes(sample: TrainingSample): Column[] {
  const { table, features, rows, targetSeries } = sample
  // Skip the inputs of formulas. A formula reads them as numbers, and a model cannot read one column in two ways.
  const inFormulas = table.columns.flatMap(({ computed }) => computed?.inputs ?? [])
  const recurring = possibleLabels(without(features, inFormulas))
    .filter((column) => !hasLevels(column))
    .map((column) => ({ column, grouping: groupsByValue(column, rows) }))
    .filter(({ grouping }) => valuesRecur(grouping))
  const recurringColumns = recurring.map(({ column }) => column)
  // Require more codes if there are many classes. Each class may occupy a narrow range of a coarse measurement, which
  // also looks rough.
  const minCodeCount = targetSeries.length > 1 ? 2 * MIN_CODES : MIN_CODES
  // The residuals are costly, and so are computed only if some column needs them.
  let residuals: Series | undefined

  function holdsCodes(column: Column, grouping: SampleGroups): boolean {
    if (CODE_NAME.test(wordsOf(column.name))) return grouping.count >= MIN_NAMED_CODES
    if (grouping.count < minCodeCount || isMostlyOneValue(grouping)) return false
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

/** True if the column is the table's first, and holds increasing integers that only number the rows. */
export function isSortedIdentifier(column: Column, sample: TrainingSample): boolean {
  const { table, rows, targetSeries } = sample
  if (column !== table.columns[0] || column.type !== 'number' || table.columns.length <= 2) return false
  const { values } = column
  const rises = values.every((value, row) => row === 0 || value > values[row - 1])
  if (!rises || values.length < MIN_SORTED_ROWS || !holdsWholeNumbers(column)) return false
  // A sorted column that predicts the target is usually a real measurement. The exception is a file sorted by class,
  // where row numbers predict the target too.
  if (isSortedByClass(sample)) return true
  return groupEffects(targetSeries, groupsByBand(column, rows, SORTED_BANDS)).zScore < UNRELATED_Z_SCORE
}

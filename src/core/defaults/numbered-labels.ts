// Whole numbers that are labels and not amounts: postcodes, store numbers, and identifiers with holes between them.
import { without } from '../named'
import { sumOf } from '../numeric/statistics'
import { type Column, hasLevels } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { CODE_NAME, wordsOf } from './column-names'
import { type Evidence, possibleLabels } from './evidence'
import { holdsWholeNumbers } from './exclusion'
import {
  groupEffects,
  type Grouping,
  groupsByBand,
  groupsByValue,
  groupSizes,
  isRough,
  type Series,
  withoutGroupMeans
} from './group-effects'

/** With fewer values, a kernel can give each its own effect anyway. */
const LEAST_CODES = 10
/** At most this share of the rows may have a value of their own, since as many new rows will have an unknown code. */
const MOST_UNIQUE_SHARE = 0.1
const MOST_COLUMNS_TAKEN_OFF = 20
const LEAST_SORTED_ROWS = 30

/** The target, less what each of these columns explains in turn. A code's effect is then easier to see. */
function unexplainedBy(columns: Column[], { series, rows }: Evidence): Series {
  return columns
    .filter((column) => !hasLevels(column) || column.levels.length < LEAST_CODES)
    .slice(0, MOST_COLUMNS_TAKEN_OFF)
    .reduce((left, column) => withoutGroupMeans(left, groupsByBand(column, rows, 16)), series)
}

/** True if nearly every value is met again, apart from the commonest, which in an amount or a count is often 0. */
function valuesRecur(grouping: Grouping): boolean {
  const sizes = groupSizes(grouping).sort().subarray(0, -1)
  return sizes.filter((size) => size === 1).length <= MOST_UNIQUE_SHARE * sumOf(sizes)
}

/** True if one value has most of the rows. */
function isMostlyOneValue(grouping: Grouping): boolean {
  const sizes = groupSizes(grouping)
  const half = sumOf(sizes) / 2
  return sizes.some((size) => size > half)
}

/** The features whose values each have an effect of their own, which has nothing to do with their size. */
export function findCodes(evidence: Evidence): Column[] {
  const { table, usable, rows, series } = evidence
  // A formula reads its columns as numbers, and a model reads each column in one way.
  const inFormulas = table.columns.flatMap(({ computed }) => computed?.inputs ?? [])
  const candidates = possibleLabels(without(usable, inFormulas))
    .filter((column) => !hasLevels(column))
    .map((column) => ({ column, grouping: groupsByValue(column, rows) }))
    .filter(({ grouping }) => valuesRecur(grouping))
  const others = without(
    usable,
    candidates.map(({ column }) => column)
  )
  // Each of many classes may have a narrow range of a coarse measurement to itself, which looks rough too.
  const leastCodes = series.length > 1 ? 2 * LEAST_CODES : LEAST_CODES
  let unexplained: Series | undefined
  return candidates
    .filter(({ column, grouping }) => {
      if (CODE_NAME.test(wordsOf(column.name))) return grouping.count > 2
      if (grouping.count < leastCodes || isMostlyOneValue(grouping)) return false
      const effects = groupEffects(series, grouping)
      const followsCurve = effects.evidence > 3 && effects.roughness < 0.5
      if (followsCurve || isRough(effects)) return !followsCurve
      unexplained ??= unexplainedBy(others, evidence)
      return isRough(groupEffects(unexplained, grouping))
    })
    .map(({ column }) => column)
}

/**
 * True for a leading column of rising whole numbers that only number the rows. A file may also be sorted by a real
 * measurement, so the column counts as that if it says something of the target, unless the file is sorted by class.
 */
export function isSortedIdentifier(column: Column, { table, target, rows, series }: Evidence): boolean {
  if (column !== table.columns[0] || column.type !== 'number' || table.columns.length <= 2) return false
  const { values } = column
  const rises = values.every((value, row) => row === 0 || value > values[row - 1])
  if (!rises || values.length < LEAST_SORTED_ROWS || !holdsWholeNumbers(column)) return false
  if (hasClasses(target)) {
    const changes = rows.filter((row, at) => at > 0 && target.labels[row] !== target.labels[rows[at - 1]])
    if (changes.length < target.classes.length) return true
  }
  return groupEffects(series, groupsByBand(column, rows, 8)).evidence < 2
}

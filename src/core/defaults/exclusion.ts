// Finds the columns that are not ordinary features for any target, such as identifiers and constants.
import { areWholeNumbers, minAndMax } from '../numeric/statistics'
import { hasWords } from '../settings/text-defaults'
import { type Column, MISSING, hasLevels, type Table } from '../table/table'
import { IDENTIFIER_NAME, namesSubject, wordsOf } from './column-names'
import { holdsPersonalData } from './personal-data'

export const exclusions = ['identifier', 'personal', 'text', 'constant', 'empty', 'date'] as const
/** Why a column is not an ordinary feature. Free text and dates still become features if they predict the target. */
export type Exclusion = (typeof exclusions)[number]

/**
 * Matches names that can also be measurements, as in "air quality index". Such a column is an identifier only if
 * almost all its values are distinct.
 */
const AMBIGUOUS_NAME = /(^| )(key|index|idx|row|no)$|(?<!pa|b|ac|gr|qu|val)id$/
/**
 * The minimum ratio of distinct values to rows for a column named like an identifier. `ENOUGH_DISTINCT` values always
 * suffice.
 */
const minDistinctShare = { clearName: 0.2, ambiguousName: 0.95 }
const ENOUGH_DISTINCT = 100_000
/** With fewer rows than this, distinct values are not evidence of an identifier. */
const MIN_ROWS_TO_JUDGE = 10
/** The minimum length of a run of row numbers that does not start at 0 or 1. A shorter run could be years or doses. */
const MIN_COUNTED_ROWS = 200
/** The maximum ratio of the range of row numbers to the row count. It exceeds 1 because rows may have been deleted. */
const MAX_SPAN_PER_ROW = 4

interface ValueCounts {
  /** The number of cells that are not missing. */
  present: number
  /** The number of distinct values. Counting stops at `distinctLimit`. */
  distinct: number
}

export function countValues(column: Column, distinctLimit: number): ValueCounts {
  const cells = hasLevels(column) ? column.codes : column.values
  const missing = hasLevels(column) ? MISSING : NaN
  const seen = new Set<number>()
  let present = 0
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row]
    if (cell === missing || Number.isNaN(cell)) continue
    present++
    if (seen.size < distinctLimit) seen.add(cell)
  }
  return { present, distinct: seen.size }
}

/** True if every value that is not missing is a whole number. */
export function holdsWholeNumbers(column: Column): boolean {
  return column.type === 'number' && areWholeNumbers(column.values)
}

function isIdentifier(table: Table, column: Column): boolean {
  if (column.identifier || (column.derived?.isKey && namesSubject(column.name))) return true
  if (table.rowCount < MIN_ROWS_TO_JUDGE || column.type === 'date') return false
  return isNamedAsIdentifier(table, column) || holdsRowNumbers(table, column)
}

function isNamedAsIdentifier({ rowCount }: Table, column: Column): boolean {
  const words = wordsOf(column.name)
  const isClearName = IDENTIFIER_NAME.test(words)
  if (!isClearName && !AMBIGUOUS_NAME.test(words)) return false
  if (!hasLevels(column) && !holdsWholeNumbers(column)) return false
  const share = isClearName ? minDistinctShare.clearName : minDistinctShare.ambiguousName
  const enough = Math.max(MIN_ROWS_TO_JUDGE, Math.min(share * rowCount, ENOUGH_DISTINCT))
  return countValues(column, enough).distinct >= enough
}

/**
 * True for row numbers, in any order: distinct integers that fill their range too densely to be distinct by chance.
 * Always false in a table of two columns, where this column would be the only feature.
 */
function holdsRowNumbers({ columns, rowCount }: Table, column: Column): boolean {
  if (hasLevels(column) || columns.length <= 2) return false
  const { values } = column
  const [min, max] = minAndMax(values)
  const span = max - min + 1
  const countsEveryRow = span === rowCount && (min === 0 || min === 1)
  const isDense = rowCount >= MIN_COUNTED_ROWS && span >= rowCount && span <= MAX_SPAN_PER_ROW * rowCount
  if (!Number.isInteger(span) || (!countsEveryRow && !isDense)) return false
  const seen = new Uint8Array(span)
  for (const value of values) {
    if (!Number.isInteger(value) || seen[value - min]) return false
    seen[value - min] = 1
  }
  return true
}

/** Returns why a column is not an ordinary feature, or null if it is one. */
export function exclusionOf(table: Table, column: Column): Exclusion | null {
  const { present, distinct } = countValues(column, 2)
  if (present === 0) return 'empty'
  if (holdsPersonalData(column)) return 'personal'
  // In a category, missing counts as a level, so a column with one value and some blanks is not constant.
  if (distinct === 1 && (present === table.rowCount || !hasLevels(column))) return 'constant'
  if (isIdentifier(table, column)) return 'identifier'
  if (column.type === 'text') return hasWords(column) ? 'text' : 'identifier'
  return column.type === 'date' ? 'date' : null
}

/** True if the column is an identifier or holds personal data. */
export function identifiesRows(table: Table, column: Column): boolean {
  const exclusion = exclusionOf(table, column)
  return exclusion === 'identifier' || exclusion === 'personal'
}

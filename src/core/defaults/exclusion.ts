// The columns that are not plain features, whatever the target is.
import { hasWords } from '../settings/text-defaults'
import { type Column, MISSING, hasLevels, type Table } from '../table/table'
import { IDENTIFIER_NAME, wordsOf } from './column-names'
import { holdsPersonalData } from './personal-data'

export const exclusions = ['identifier', 'personal', 'text', 'constant', 'empty', 'date'] as const
/** Why a column is not a plain feature. Free text and dates become features where they say something about the target. */
export type Exclusion = (typeof exclusions)[number]

/** These name measurements too, as in "air quality index", so they count only if hardly a value repeats. */
const DOUBTFUL_NAME = /(^| )(key|index|idx|row|no)$|(?<!pa|b|ac|gr|qu|val)id$/
/** A column that is named like an identifier needs distinct values for this share of the rows, or else `ENOUGH_DISTINCT` of them. */
const leastDistinctShare = { clearName: 0.2, doubtfulName: 0.95 }
const ENOUGH_DISTINCT = 100_000
/** With fewer rows, distinct values are no evidence that a column names them. */
const MIN_ROWS_TO_JUDGE = 10
/** A shorter run of consecutive numbers could be years or doses, unless it starts at 0 or 1. */
const MIN_COUNTED_ROWS = 200
/** Row numbers may have holes, where rows were deleted. They span at most this many times the rows. */
const MAX_SPAN_PER_ROW = 4

interface ValueCounts {
  /** How many cells are not missing. */
  present: number
  /** How many distinct values they have. Counting stops at the limit that the caller gave. */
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
  return column.type === 'number' && !column.values.some((value) => Math.abs(value % 1) > 0)
}

function isIdentifier(table: Table, column: Column): boolean {
  if (column.identifier) return true
  if (table.rowCount < MIN_ROWS_TO_JUDGE || column.type === 'date') return false
  return isNamedAsIdentifier(table, column) || holdsRowNumbers(table, column)
}

function isNamedAsIdentifier({ rowCount }: Table, column: Column): boolean {
  const words = wordsOf(column.name)
  const isClearName = IDENTIFIER_NAME.test(words)
  if (!isClearName && !DOUBTFUL_NAME.test(words)) return false
  if (!hasLevels(column) && !holdsWholeNumbers(column)) return false
  const share = isClearName ? leastDistinctShare.clearName : leastDistinctShare.doubtfulName
  const enough = Math.max(MIN_ROWS_TO_JUDGE, Math.min(share * rowCount, ENOUGH_DISTINCT))
  return countValues(column, enough).distinct >= enough
}

/**
 * True for row numbers, in any order: whole numbers that never repeat and lie too close together for that to be chance.
 * Such a column is still used if it is all that there is to learn from.
 */
function holdsRowNumbers({ columns, rowCount }: Table, column: Column): boolean {
  if (hasLevels(column) || columns.length <= 2) return false
  const { values } = column
  let min = Infinity
  let max = -Infinity
  for (const value of values) {
    if (!Number.isInteger(value)) return false
    min = Math.min(min, value)
    max = Math.max(max, value)
  }
  const span = max - min + 1
  const isFullCount = span === rowCount && (min === 0 || min === 1)
  const isDense = rowCount >= MIN_COUNTED_ROWS && span >= rowCount && span <= MAX_SPAN_PER_ROW * rowCount
  if (!isFullCount && !isDense) return false
  const seen = new Uint8Array(span)
  for (const value of values) {
    if (seen[value - min]) return false
    seen[value - min] = 1
  }
  return true
}

/** Says why a column is not a plain feature, or gives null if it is one. */
export function exclusionOf(table: Table, column: Column): Exclusion | null {
  const { present, distinct } = countValues(column, 2)
  if (present === 0) return 'empty'
  if (holdsPersonalData(column)) return 'personal'
  // A missing value is a level of a category, so "x or blank" still tells rows apart.
  if (distinct === 1 && (present === table.rowCount || !hasLevels(column))) return 'constant'
  if (isIdentifier(table, column)) return 'identifier'
  if (column.type === 'text') return hasWords(column) ? 'text' : 'identifier'
  return column.type === 'date' ? 'date' : null
}

/** True if the column says which row, or whose, this is. */
export function identifiesRows(table: Table, column: Column): boolean {
  const exclusion = exclusionOf(table, column)
  return exclusion === 'identifier' || exclusion === 'personal'
}

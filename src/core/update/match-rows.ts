// Finds which rows of one table are also in another.
import { findNamed } from '../named'
import { levelKey } from '../table/level-column'
import { rowKeys } from '../table/row-keys'
import { type Column, MISSING, hasLevels, type Table } from '../table/table'

/** The same column in the earlier table (`before`) and in the later table (`after`). */
export interface ColumnPair {
  before: Column
  after: Column
}

/**
 * Replaces each level with the known level that differs from it only in case or surrounding spaces. A level
 * is left unchanged if the replacement would duplicate another level.
 */
export function matchSpellings(levels: string[], known: string[]): string[] {
  const exact = new Set(known)
  const byKey = new Map(known.map((level) => [levelKey(level), level]))
  const taken = new Set(levels)
  return levels.map((level) => {
    const other = exact.has(level) ? level : (byKey.get(levelKey(level)) ?? level)
    if (taken.has(other)) return level
    taken.add(other)
    return other
  })
}

/** Applies `matchSpellings` to a category column. Free text rarely repeats, so it is left unchanged. */
export function withKnownSpellings(column: Column, known: string[]): Column {
  return column.type === 'category' ? { ...column, levels: matchSpellings(column.levels, known) } : column
}

/**
 * Pairs the columns that have the same name in both tables, and hold either levels in both or values in both.
 * Computed columns are left out.
 */
export function sharedColumns(before: Table, after: Table): ColumnPair[] {
  return before.columns.flatMap((column): ColumnPair[] => {
    const other = findNamed(after.columns, column.name)
    if (!other || column.computed || other.computed || hasLevels(column) !== hasLevels(other)) return []
    return [{ before: column, after: hasLevels(column) ? withKnownSpellings(other, column.levels) : other }]
  })
}

function cellOf(column: Column, row: number): number | string | null {
  if (hasLevels(column)) return column.codes[row] === MISSING ? null : column.levels[column.codes[row]]
  return Number.isNaN(column.values[row]) ? null : column.values[row]
}

/** True if a row of the earlier table and a row of the later one agree in this column. */
export function cellsAgree({ before, after }: ColumnPair, row: number, laterRow: number): boolean {
  return cellOf(before, row) === cellOf(after, laterRow)
}

/** The result of `matchRows` for a later row that equals no earlier row. */
export const NO_MATCH = -1
const END_OF_CHAIN = -1

/**
 * Finds, for each of `laterRows`, one of the earlier `rows` that equals it in these columns. With `once`, no
 * earlier row is matched twice.
 */
export function matchRows(
  pairs: ColumnPair[],
  rows: Int32Array,
  laterRows: Int32Array,
  { once = false } = {}
): Int32Array {
  const earlierColumns = pairs.map(({ before }) => before)
  const laterColumns = pairs.map(({ after }) => after)
  const keys = rowKeys(earlierColumns, rows)
  const laterKeys = rowKeys(laterColumns, laterRows)

  // A hash table with chaining. Its entries are indexes into `rows`.
  const mask = 2 ** Math.ceil(Math.log2(rows.length + 1)) - 1
  const firstInBucket = new Int32Array(mask + 1).fill(END_OF_CHAIN)
  const nextInBucket = new Int32Array(rows.length)
  keys.forEach((key, entry) => {
    nextInBucket[entry] = firstInBucket[key & mask]
    firstInBucket[key & mask] = entry
  })

  return laterKeys.map((key, index) => {
    const isEqual = (entry: number): boolean =>
      keys[entry] === key && pairs.every((pair) => cellsAgree(pair, rows[entry], laterRows[index]))
    let previous = END_OF_CHAIN
    let entry = firstInBucket[key & mask]
    while (entry !== END_OF_CHAIN && !isEqual(entry)) {
      previous = entry
      entry = nextInBucket[entry]
    }
    if (entry === END_OF_CHAIN) return NO_MATCH
    if (once) {
      // The matched entry is taken out of its chain.
      if (previous === END_OF_CHAIN) firstInBucket[key & mask] = nextInBucket[entry]
      else nextInBucket[previous] = nextInBucket[entry]
    }
    return rows[entry]
  })
}

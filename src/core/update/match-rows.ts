// Which rows of one table are in another.
import { findNamed } from '../named'
import { levelKey } from '../table/level-column'
import { rowKeys } from '../table/row-keys'
import { type Column, MISSING, hasLevels, type Table } from '../table/table'

/** A column of the earlier table, and its like in the later one. */
export type ColumnPair = [before: Column, after: Column]

/** Levels spelt as the known ones are, where only case and padding differ. Those that are distinct stay so. */
export function spelt(levels: string[], known: string[]): string[] {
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

/** Text, which hardly repeats, is left as it is. */
export function respelt(column: Column, known: string[]): Column {
  return column.type === 'category' ? { ...column, levels: spelt(column.levels, known) } : column
}

/** The columns that both files have, of one name and kind. */
export function sharedColumns(before: Table, after: Table): ColumnPair[] {
  return before.columns.flatMap((column): ColumnPair[] => {
    const other = findNamed(after.columns, column.name)
    if (!other || column.computed || other.computed || hasLevels(column) !== hasLevels(other)) return []
    return [[column, hasLevels(column) ? respelt(other, column.levels) : other]]
  })
}

function cellOf(column: Column, row: number): number | string | null {
  if (hasLevels(column)) return column.codes[row] === MISSING ? null : column.levels[column.codes[row]]
  return Number.isNaN(column.values[row]) ? null : column.values[row]
}

/** True if a row of the earlier table and a row of the later one agree in this column. */
export function cellsAgree([before, after]: ColumnPair, row: number, laterRow: number): boolean {
  return cellOf(before, row) === cellOf(after, laterRow)
}

/** Stands for a later row that no earlier row matches. */
export const NO_MATCH = -1

/** For each later row, one of the earlier `rows` that equals it in these columns. With `once`, none is matched twice. */
export function matchRows(
  pairs: ColumnPair[],
  rows: Int32Array,
  laterRows: Int32Array,
  { once = false } = {}
): Int32Array {
  const keys = rowKeys(
    pairs.map(([before]) => before),
    rows
  )
  const laterKeys = rowKeys(
    pairs.map(([, after]) => after),
    laterRows
  )
  // This is a hash table of places among `rows`: the first of each bucket, and the next after each.
  const mask = 2 ** Math.ceil(Math.log2(rows.length + 1)) - 1
  const firsts = new Int32Array(mask + 1).fill(-1)
  const nexts = new Int32Array(rows.length)
  keys.forEach((key, place) => {
    nexts[place] = firsts[key & mask]
    firsts[key & mask] = place
  })
  return laterKeys.map((key, at) => {
    const isEqual = (place: number): boolean =>
      keys[place] === key && pairs.every((pair) => cellsAgree(pair, rows[place], laterRows[at]))
    let previous = -1
    let place = firsts[key & mask]
    while (place >= 0 && !isEqual(place)) {
      previous = place
      place = nexts[place]
    }
    if (place < 0) return NO_MATCH
    if (once && previous < 0) firsts[key & mask] = nexts[place]
    else if (once) nexts[previous] = nexts[place]
    return rows[place]
  })
}

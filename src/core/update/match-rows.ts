// Which rows of one table are in another.
import { findNamed } from '../named'
import { identifiesRows } from '../defaults/exclusion'
import { levelKey } from '../table/level-column'
import { rowKeys, tellsRowsApart } from '../table/row-keys'
import { allRows, type Column, countGaps, GAP, hasLevels, type Table } from '../table/table'

/** A column of the earlier table, and its like in the later one. */
export type ColumnPair = [before: Column, after: Column]

/** Levels spelt as the known ones are, where only case and padding differ. Those that are distinct stay so. */
export function spelt(levels: string[], known: string[]): string[] {
  const [exact, byKey] = [new Set(known), new Map(known.map((level) => [levelKey(level), level]))]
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
  if (hasLevels(column)) return column.codes[row] === GAP ? null : column.levels[column.codes[row]]
  return Number.isNaN(column.values[row]) ? null : column.values[row]
}

/** For each later row, whether one of the earlier `rows` equals it in these columns. With `once`, each stands for one. */
export function equalRows(
  pairs: ColumnPair[],
  rows: Int32Array,
  laterRows: Int32Array,
  once = false
): Uint8Array {
  const [keys, laterKeys] = [rows, laterRows].map((own, side) =>
    rowKeys(
      pairs.map((pair) => pair[side]),
      own
    )
  )
  // A hash table of places among `rows`: the first of each bucket, and the next after each.
  const mask = 2 ** Math.ceil(Math.log2(rows.length + 1)) - 1
  const [firsts, nexts] = [new Int32Array(mask + 1).fill(-1), new Int32Array(rows.length)]
  keys.forEach((key, place) => {
    nexts[place] = firsts[key & mask]
    firsts[key & mask] = place
  })
  const found = new Uint8Array(laterRows.length)
  laterKeys.forEach((key, at) => {
    const isEqual = (place: number): boolean =>
      keys[place] === key &&
      pairs.every(([before, after]) => cellOf(before, rows[place]) === cellOf(after, laterRows[at]))
    let [previous, place] = [-1, firsts[key & mask]]
    while (place >= 0 && !isEqual(place)) [previous, place] = [place, nexts[place]]
    found[at] = Number(place >= 0)
    if (place < 0 || !once) return
    if (previous < 0) firsts[key & mask] = nexts[place]
    else nexts[previous] = nexts[place]
  })
  return found
}

/** Numbers each file's rows afresh, as an index does, and so says nothing of which row is which. */
function countsRows(column: Column): boolean {
  return (
    !!column.identifier ||
    (!hasLevels(column) &&
      column.values[0] <= 1 &&
      column.values.every((value, row, [first]) => value === first + row))
  )
}

export interface RowIdentity {
  /** All that both have, but for a mere index. */
  pairs: ColumnPair[]
  /** The column that names each row in both tables, if there is one. */
  key: ColumnPair | null
  /** Rows that are equal in all the `pairs` are the same record, and not alike by chance. */
  telling: boolean
}

export function rowIdentity(before: Table, after: Table): RowIdentity {
  const pairs = sharedColumns(before, after).filter((pair) => !pair.every(countsRows))
  const isUnique = (column: Column, { rowCount }: Table): boolean =>
    countGaps(column) === 0 &&
    (hasLevels(column) ? column.levels.length : new Set(column.values).size) === rowCount
  const key = pairs.find(
    ([own, other]) => identifiesRows(before, own) && isUnique(own, before) && isUnique(other, after)
  )
  return {
    pairs,
    key: key ?? null,
    telling:
      !!key ||
      tellsRowsApart(
        pairs.map(([own]) => own),
        allRows(before.rowCount)
      )
  }
}

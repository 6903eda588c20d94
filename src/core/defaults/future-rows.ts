// Finds the columns that will not be known when a forecast is made, from a table that has rows for the future.
import type { SplitRule } from '../splits/split'
import { allRows, type Column, columnNamed, hasLevels, isMissing, type Table } from '../table/table'

/** A column counts as known in the past if it is missing in at most this share of the rows that have a target. */
const MAX_MISSING_SHARE = 0.05

/**
 * A future row has no target, and is later than every row that has one. A column that the past rows have and every
 * future row lacks is measured together with the target. A test that used it would flatter the forecast.
 */
export function columnsUnknownAhead(
  table: Table,
  columns: Column[],
  targetName: string,
  split: SplitRule
): string[] {
  const time = split.by === 'time' ? columnNamed(table, split.column) : null
  if (!time || hasLevels(time)) return []
  const target = columnNamed(table, targetName)
  const rows = allRows(table.rowCount)
  const pastRows = rows.filter((row) => !isMissing(target, row))
  const lastTime = pastRows.reduce(
    (last, row) => (time.values[row] > last ? time.values[row] : last),
    -Infinity
  )
  const futureRows = rows.filter((row) => time.values[row] > lastTime)
  if (futureRows.length === 0) return []

  const unknown = columns.filter(
    (column) =>
      futureRows.every((row) => isMissing(column, row)) &&
      pastRows.filter((row) => isMissing(column, row)).length <= MAX_MISSING_SHARE * pastRows.length
  )
  // If the future rows hold nothing but their time, they say nothing about any one column.
  return unknown.length < columns.length ? unknown.map(({ name }) => name) : []
}

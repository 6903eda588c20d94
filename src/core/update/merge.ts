import { findNamed } from '../named'
import { allRows, type Table } from '../table/table'
import { takeRows } from '../table/take-rows'
import { appendRows } from './append'
import { NO_MATCH } from './match-rows'
import { namesakesOf } from './row-changes'

/**
 * The dataset's rows in their places, each corrected by the file's row of the same identifier, and then the file's
 * other rows. A column that the file lacks keeps its values.
 */
export function mergeRows(before: Table, after: Table): Table {
  const namesakes = namesakesOf(before, after)
  const both = appendRows(before, after)
  const isKept = (row: number): boolean =>
    row < before.rowCount || namesakes[row - before.rowCount] === NO_MATCH
  const keptRows = allRows(both.rowCount).filter(isKept)
  const correctedRows = keptRows.slice()
  namesakes.forEach((namesake, row) => {
    if (namesake !== NO_MATCH) correctedRows[namesake] = before.rowCount + row
  })
  const columns = both.columns.flatMap((column) => {
    const rows = findNamed(after.columns, column.name) ? correctedRows : keptRows
    return takeRows({ rowCount: both.rowCount, columns: [column] }, rows).columns
  })
  return { rowCount: keptRows.length, columns }
}

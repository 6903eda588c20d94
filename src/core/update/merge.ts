import { findNamed } from '../named'
import { allRows, type Table } from '../table/table'
import { takeCells } from '../table/take-rows'
import { appendRows } from './append'
import { NO_MATCH } from './match-rows'
import { matchByIdentifier } from './row-changes'

/**
 * Merges a file into a dataset. The dataset's rows keep their positions, and each is overwritten by the file's
 * row with the same identifier. The file's other rows follow. A column that the file lacks keeps its values.
 */
export function mergeRows(before: Table, after: Table, matches = matchByIdentifier(before, after)): Table {
  const appended = appendRows([before, after])
  const isKept = (row: number): boolean =>
    row < before.rowCount || matches[row - before.rowCount] === NO_MATCH
  const keptRows = allRows(appended.rowCount).filter(isKept)
  // Like `keptRows`, but with each matched dataset row replaced by the file's row.
  const correctedRows = keptRows.slice()
  matches.forEach((match, row) => {
    if (match !== NO_MATCH) correctedRows[match] = before.rowCount + row
  })
  const columns = appended.columns.map((column) =>
    takeCells(column, findNamed(after.columns, column.name) ? correctedRows : keptRows)
  )
  return { rowCount: keptRows.length, columns }
}

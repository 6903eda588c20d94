import { allRows, type Cell, cellAt, type Column, type Table } from '../table/table'
import type { Work } from '../work'
import { applyFilter, type Filter } from './filter'
import { markMatches, searchTerms } from './search'

/** A longer cell is cut for show. */
const COMPUTED_DIGITS = 10
const LONGEST_SHOWN = 1000

export interface RowQuery {
  search: string
  filters: Filter[]
}

export interface PageRow {
  row: number
  cells: Cell[]
}

/** The rows that pass every filter and hold every term of the search, in `order` if there is one. */
export async function listRows(
  table: Table,
  { search, filters }: RowQuery,
  order: Int32Array | null,
  work: Work
): Promise<Int32Array> {
  const kept = new Uint8Array(table.rowCount).fill(1)
  for (const filter of filters) {
    applyFilter(table, filter, kept)
    await work.checkpoint()
  }
  for (const term of searchTerms(search)) {
    const found = new Uint8Array(table.rowCount)
    for (const [index, column] of table.columns.entries()) {
      work.report({ message: 'Searching', fraction: index / table.columns.length })
      markMatches(column, term, found)
      await work.checkpoint()
    }
    for (let row = 0; row < kept.length; row++) kept[row] &= found[row]
  }
  const rows = order?.slice() ?? allRows(table.rowCount)
  let count = 0
  for (let at = 0; at < rows.length; at++) if (kept[rows[at]]) rows[count++] = rows[at]
  return rows.slice(0, count)
}

/** Some rows' cells, as a table shows them. Rows that the columns do not have are passed over. */
export function pageOf(table: Table, rows: ArrayLike<number>, columns: Column[]): PageRow[] {
  const shown = (cell: Cell): Cell =>
    typeof cell === 'string' && cell.length > LONGEST_SHOWN ? `${cell.slice(0, LONGEST_SHOWN)}…` : cell
  // More digits of a quotient would only fill the cell. Exports and models have them all.
  const cellOf = (column: Column, row: number): Cell => {
    const cell = cellAt(column, row)
    return column.computed && typeof cell === 'number' && cell % 1 !== 0
      ? Number(cell.toPrecision(COMPUTED_DIGITS))
      : shown(cell)
  }
  return Array.from(rows)
    .filter((row) => row >= 0 && row < table.rowCount)
    .map((row) => ({ row, cells: columns.map((column) => cellOf(column, row)) }))
}

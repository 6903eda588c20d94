// Filters, searches and pages the rows of the Data tab.
import { allRows, type Cell, cellAt, type Column, type Table } from '../table/table'
import type { Work } from '../work'
import { applyFilter, type Filter } from './filter'
import { markMatches, searchTerms } from './search'

/**
 * Computed columns are displayed with this number of significant digits. Exports and models use full
 * precision.
 */
const COMPUTED_DIGITS = 10
export const MAX_DISPLAYED_CHARACTERS = 1000

export interface RowQuery {
  search: string
  filters: Filter[]
}

export interface PageRow {
  row: number
  cells: Cell[]
}

/** Lists the rows that pass every filter and contain every term of the search, in `order` if there is one. */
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

/** Returns the cells of some rows as the window displays them. Row numbers beyond the table are skipped. */
export function pageOf(table: Table, rows: ArrayLike<number>, columns: Column[]): PageRow[] {
  return Array.from(rows)
    .filter((row) => row >= 0 && row < table.rowCount)
    .map((row) => ({ row, cells: columns.map((column) => displayedCell(column, row)) }))
}

function displayedCell(column: Column, row: number): Cell {
  const cell = cellAt(column, row)
  if (typeof cell === 'number' && (column.computed || column.derived) && cell % 1 !== 0)
    return Number(cell.toPrecision(COMPUTED_DIGITS))
  if (typeof cell === 'string' && cell.length > MAX_DISPLAYED_CHARACTERS)
    return `${cell.slice(0, MAX_DISPLAYED_CHARACTERS)}…`
  return cell
}

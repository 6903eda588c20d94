// Finds the cells of a blob among the tables that this process still holds. Versions and sources that share a blob then
// share their arrays too, and so whatever was computed from those.
import type { Table } from '#core/table/table'
import type { ColumnCells } from '#library/column-codec'

const cellsByBlob = new Map<number, WeakRef<ColumnCells[]>>()
/** Cells stay in memory for as long as a table that was made of them does. */
const cellsByTable = new WeakMap<Table, ColumnCells[]>()

export const loadedCells = {
  get: (blob: number): ColumnCells[] | undefined => cellsByBlob.get(blob)?.deref(),

  keep(blob: number, cells: ColumnCells[], table: Table): void {
    cellsByBlob.set(blob, new WeakRef(cells))
    cellsByTable.set(table, cells)
  },

  /** True if the blob is known to hold these very arrays. */
  holds(blob: number, cells: ColumnCells[]): boolean {
    const known = loadedCells.get(blob)
    const arrayOf = (column: ColumnCells): object => ('values' in column ? column.values : column.codes)
    const levelsOf = (column: ColumnCells): object | null => ('levels' in column ? column.levels : null)
    const isSame = (column: ColumnCells, at: number): boolean =>
      arrayOf(column) === arrayOf(cells[at]) && levelsOf(column) === levelsOf(cells[at])
    return known?.length === cells.length && known.every(isSame)
  }
}

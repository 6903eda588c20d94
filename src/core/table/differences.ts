// Compares two tables that were read from the same file.
import { findNamed, without } from '../named'
import { type Cell, cellAt, type Column, type ColumnType, hasLevels, type Table } from './table'

export interface ColumnDifference {
  name: string
  types: { before: ColumnType; after: ColumnType }
  /** How many cells differ. They are counted only if the type stays the same. */
  changedCells: number
  firstChange: { row: number; before: Cell; after: Cell } | null
}

export interface TableDifferences {
  rowCounts: { before: number; after: number }
  removedColumns: string[]
  addedColumns: string[]
  changedColumns: ColumnDifference[]
}

/** Returns null if the tables are the same. Cells are compared only if both tables have the same number of rows. */
export function tableDifferences(before: Table, after: Table): TableDifferences | null {
  const comparedRows = before.rowCount === after.rowCount ? before.rowCount : 0
  const changedColumns: ColumnDifference[] = []
  for (const column of before.columns) {
    const counterpart = findNamed(after.columns, column.name)
    const difference = counterpart && columnDifference(column, counterpart, comparedRows)
    if (difference) changedColumns.push(difference)
  }
  return unlessEmpty({
    rowCounts: { before: before.rowCount, after: after.rowCount },
    removedColumns: without(before.columns, after.columns).map(({ name }) => name),
    addedColumns: without(after.columns, before.columns).map(({ name }) => name),
    changedColumns
  })
}

/** Returns the differences without the changes to the named columns, or null if none remain. */
export function differencesOutside(differences: TableDifferences, names: string[]): TableDifferences | null {
  return unlessEmpty({ ...differences, changedColumns: without(differences.changedColumns, names) })
}

function unlessEmpty(differences: TableDifferences): TableDifferences | null {
  const { rowCounts, removedColumns, addedColumns, changedColumns } = differences
  const columnCount = removedColumns.length + addedColumns.length + changedColumns.length
  return rowCounts.before === rowCounts.after && columnCount === 0 ? null : differences
}

function columnDifference(before: Column, after: Column, comparedRows: number): ColumnDifference | null {
  const difference: ColumnDifference = {
    name: before.name,
    types: { before: before.type, after: after.type },
    changedCells: 0,
    firstChange: null
  }
  if (before.type !== after.type) return difference
  for (let row = 0; row < comparedRows; row++) {
    if (comparableCell(before, row) === comparableCell(after, row)) continue
    difference.changedCells++
    difference.firstChange ??= { row, before: cellAt(before, row), after: cellAt(after, row) }
  }
  return difference.changedCells > 0 ? difference : null
}

/** Unlike `cellAt`, this leaves a date as a number, since formatting millions of them is slow. */
function comparableCell(column: Column, row: number): Cell {
  if (hasLevels(column)) return cellAt(column, row)
  return Number.isNaN(column.values[row]) ? null : column.values[row]
}

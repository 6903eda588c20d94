import { MISSING, hasLevels, type Column, type CorrectedCell, type LevelColumn, type Table } from './table'

/** In a list of rows to take, this stands for a row in which every cell is missing. */
export const NO_ROW = -1

/** Returns a table of the given rows, in the given order. Unused levels are dropped. */
export function takeRows(table: Table, rows: Int32Array): Table {
  return { rowCount: rows.length, columns: table.columns.map((column) => takeCells(column, rows)) }
}

export function takeCells(column: Column, rows: Int32Array): Column {
  const taken = hasLevels(column)
    ? takeLevels(column, rows)
    : { ...column, values: takeValues(column.values, rows) }
  if (column.corrected) taken.corrected = takeCorrectedCells(column.corrected, rows)
  return taken
}

function takeValues(values: Float64Array, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) taken[at] = rows[at] === NO_ROW ? NaN : values[rows[at]]
  return taken
}

function takeLevels(column: LevelColumn, rows: Int32Array): LevelColumn {
  const codes = new Int32Array(rows.length)
  const used = new Uint8Array(column.levels.length)
  for (let at = 0; at < rows.length; at++) {
    codes[at] = rows[at] === NO_ROW ? MISSING : column.codes[rows[at]]
    if (codes[at] !== MISSING) used[codes[at]] = 1
  }
  const levels: string[] = []
  const newCodes = new Int32Array(used.length)
  for (let code = 0; code < used.length; code++) {
    if (!used[code]) continue
    newCodes[code] = levels.length
    levels.push(column.levels[code])
  }
  for (let at = 0; at < codes.length; at++) if (codes[at] !== MISSING) codes[at] = newCodes[codes[at]]
  return { ...column, codes, levels }
}

function takeCorrectedCells(cells: CorrectedCell[], rows: Int32Array): CorrectedCell[] {
  const byRow = new Map(cells.map((cell) => [cell.row, cell]))
  const taken: CorrectedCell[] = []
  rows.forEach((row, at) => {
    const cell = byRow.get(row)
    if (cell) taken.push({ ...cell, row: at })
  })
  return taken
}

/** Returns the first rows without copying them. Unused levels are kept. */
export function headOf(table: Table, maxRowCount: number): Table {
  const rowCount = Math.min(maxRowCount, table.rowCount)
  const head = (column: Column): Column =>
    hasLevels(column)
      ? { ...column, codes: column.codes.subarray(0, rowCount) }
      : { ...column, values: column.values.subarray(0, rowCount) }
  return { rowCount, columns: table.columns.map(head) }
}

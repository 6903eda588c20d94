import { MISSING, hasLevels, type Column, type LevelColumn, type Table } from './table'

/** Returns a table of the given rows, in the given order. Unused levels are dropped. */
export function takeRows(table: Table, rows: Int32Array): Table {
  const take = (column: Column): Column => {
    if (hasLevels(column)) return takeLevels(column, rows)
    const values = new Float64Array(rows.length)
    for (let at = 0; at < rows.length; at++) values[at] = column.values[rows[at]]
    return { ...column, values }
  }
  return { rowCount: rows.length, columns: table.columns.map(take) }
}

function takeLevels(column: LevelColumn, rows: Int32Array): LevelColumn {
  const codes = rows.map((row) => column.codes[row])
  const used = new Uint8Array(column.levels.length)
  for (const code of codes) if (code !== MISSING) used[code] = 1
  const levels: string[] = []
  const newCodes = new Int32Array(used.length)
  for (let code = 0; code < used.length; code++) {
    if (!used[code]) continue
    newCodes[code] = levels.length
    levels.push(column.levels[code])
  }
  return { ...column, codes: codes.map((code) => (code === MISSING ? MISSING : newCodes[code])), levels }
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

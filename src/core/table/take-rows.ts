import { MISSING, hasLevels, type Column, type LevelColumn, type Table } from './table'

/** A table of these rows, in this order. Levels that none of them has are dropped. */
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

/** The first rows, without a copy. Levels that none of them has stay listed. */
export function headOf(table: Table, mostRows: number): Table {
  const rowCount = Math.min(mostRows, table.rowCount)
  const head = (column: Column): Column =>
    hasLevels(column)
      ? { ...column, codes: column.codes.subarray(0, rowCount) }
      : { ...column, values: column.values.subarray(0, rowCount) }
  return { rowCount, columns: table.columns.map(head) }
}

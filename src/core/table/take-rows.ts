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
  let kept = 0
  const newCodes = Int32Array.from(used, (isUsed) => (isUsed ? kept++ : MISSING))
  return {
    ...column,
    codes: codes.map((code) => (code === MISSING ? MISSING : newCodes[code])),
    levels: column.levels.filter((_, code) => used[code])
  }
}

/** The first rows, without a copy. Levels that none of them has stay listed. */
export function headOf(table: Table, most: number): Table {
  const rowCount = Math.min(most, table.rowCount)
  const head = (column: Column): Column =>
    hasLevels(column)
      ? { ...column, codes: column.codes.subarray(0, rowCount) }
      : { ...column, values: column.values.subarray(0, rowCount) }
  return { rowCount, columns: table.columns.map(head) }
}

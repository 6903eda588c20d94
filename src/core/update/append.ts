import { joined } from '../numeric/arrays'
import { type Column, MISSING, hasLevels, type NumberColumn, type Table } from '../table/table'
import { respelt } from './match-rows'

function missingColumnLike(column: Column, length: number): Column {
  return hasLevels(column)
    ? { ...column, levels: [], codes: new Int32Array(length).fill(MISSING) }
    : { ...column, values: new Float64Array(length).fill(NaN) }
}

function appended(first: Column, second: Column): Column {
  if (hasLevels(first) && hasLevels(second)) {
    const codeOf = new Map(first.levels.map((level, code) => [level, code]))
    const codes = second.levels.map((level) => codeOf.get(level) ?? codeOf.set(level, codeOf.size).size - 1)
    return {
      ...first,
      levels: [...codeOf.keys()],
      codes: joined<Int32Array>([first.codes, second.codes.map((code) => codes[code] ?? MISSING)], Int32Array)
    }
  }
  if (hasLevels(first) || hasLevels(second)) throw new Error(`“${first.name}” was not read as before.`)
  const values = joined<Float64Array>([first.values, second.values], Float64Array)
  if (first.type === 'date')
    return { ...first, values, hasTime: first.hasTime || (second.type === 'date' && second.hasTime) }
  const column: NumberColumn = { ...first, values }
  if (second.gaps) column.gaps = [...new Set([...(first.gaps ?? []), ...second.gaps])]
  if (second.type === 'number' && second.dash) column.dash ??= second.dash
  return column
}

/** One table's own columns and rows, and then another's, read with the same types. What either lacks is gaps. */
export function appendRows(before: Table, after: Table): Table {
  const [earlier, later] = [before, after].map(
    ({ columns }) =>
      new Map(columns.filter(({ computed }) => !computed).map((column) => [column.name, column]))
  )
  const columns = [...new Map([...earlier, ...later])].map(([name, either]) => {
    const first = earlier.get(name) ?? missingColumnLike(either, before.rowCount)
    const second = later.get(name) ?? missingColumnLike(either, after.rowCount)
    return appended(first, respelt(second, hasLevels(first) ? first.levels : []))
  })
  return { rowCount: before.rowCount + after.rowCount, columns }
}

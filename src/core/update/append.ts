import { concatenate } from '../numeric/arrays'
import {
  type Column,
  MISSING,
  hasLevels,
  type LevelColumn,
  type NumberColumn,
  type Table
} from '../table/table'
import { withKnownSpellings } from './match-rows'

function missingColumnLike(column: Column, length: number): Column {
  return hasLevels(column)
    ? { ...column, levels: [], codes: new Int32Array(length).fill(MISSING) }
    : { ...column, values: new Float64Array(length).fill(NaN) }
}

function appendLevels(first: LevelColumn, second: LevelColumn): LevelColumn {
  const levels = [...new Set([...first.levels, ...second.levels])]
  const codeOf = new Map(levels.map((level, code) => [level, code]))
  const newCodes = second.levels.map((level) => codeOf.get(level))
  const secondCodes = second.codes.map((code) => newCodes[code] ?? MISSING)
  return { ...first, levels, codes: concatenate<Int32Array>([first.codes, secondCodes], Int32Array) }
}

function appendColumn(first: Column, second: Column): Column {
  if (hasLevels(first) && hasLevels(second)) return appendLevels(first, second)
  if (hasLevels(first) || hasLevels(second)) throw new Error(`“${first.name}” was not read as before.`)
  const values = concatenate<Float64Array>([first.values, second.values], Float64Array)
  if (first.type === 'date')
    return { ...first, values, hasTime: first.hasTime || (second.type === 'date' && second.hasTime) }
  // Keep the missing-value markers of both files.
  const column: NumberColumn = { ...first, values }
  if (second.gaps) column.gaps = [...new Set([...(first.gaps ?? []), ...second.gaps])]
  if (second.type === 'number' && second.dash) column.dash ??= second.dash
  return column
}

function fileColumnsByName({ columns }: Table): Map<string, Column> {
  return new Map(columns.filter(({ computed }) => !computed).map((column) => [column.name, column]))
}

/**
 * Appends the rows of `after` to those of `before`. Both must have been read with the same types. If one
 * table lacks a column, its rows get missing values there. Computed columns are dropped.
 */
export function appendRows(before: Table, after: Table): Table {
  const earlier = fileColumnsByName(before)
  const later = fileColumnsByName(after)
  const columns: Column[] = []
  for (const [name, template] of new Map([...earlier, ...later])) {
    const first = earlier.get(name) ?? missingColumnLike(template, before.rowCount)
    const second = later.get(name) ?? missingColumnLike(template, after.rowCount)
    columns.push(appendColumn(first, withKnownSpellings(second, hasLevels(first) ? first.levels : [])))
  }
  return { rowCount: before.rowCount + after.rowCount, columns }
}

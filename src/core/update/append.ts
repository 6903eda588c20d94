// Concatenates the rows of several tables, matching their columns by name.
import { findNamed } from '../named'
import { Dictionary } from '../table/dictionary'
import { levelKey } from '../table/level-column'
import { withSortedLevels } from '../table/levels'
import {
  cellAt,
  type Column,
  countMissing,
  MISSING,
  hasLevels,
  type LevelColumn,
  type Table,
  type ValueColumn
} from '../table/table'

/** One table's cells of a column, and the row of the result at which they start. */
interface Part<PartColumn = Column> {
  column: PartColumn
  firstRow: number
}

/**
 * Appends the tables' rows. Where a table lacks a column, its rows get missing values there. A column whose tables
 * disagree on its type becomes a category, so that no cell is lost. Computed columns are dropped.
 */
export function appendRows(tables: Table[]): Table {
  const partsByName = new Map<string, Part[]>()
  let rowCount = 0
  for (const table of tables) {
    for (const column of table.columns.filter(({ computed }) => !computed)) {
      const parts = partsByName.get(column.name) ?? []
      parts.push({ column, firstRow: rowCount })
      partsByName.set(column.name, parts)
    }
    rowCount += table.rowCount
  }
  return { rowCount, columns: Array.from(partsByName.values(), (parts) => appendParts(parts, rowCount)) }
}

const isEmpty = (column: Column): boolean =>
  hasLevels(column) ? column.levels.length === 0 : countMissing(column) === column.values.length

function appendParts(allParts: Part[], rowCount: number): Column {
  const [{ column: first }] = allParts
  // A column with no values says nothing of its type.
  const filledParts = allParts.every(({ column }) => column.type === first.type)
    ? allParts
    : allParts.filter(({ column }) => !isEmpty(column))
  const parts = filledParts.length > 0 ? filledParts : allParts.slice(0, 1)
  const { type } = parts[0].column
  const holdsValues = parts.every(({ column }) => column.type === type && !hasLevels(column))
  const column = holdsValues
    ? appendValues(parts as Part<ValueColumn>[], rowCount)
    : appendLevels(
        parts.map((part) => ({ ...part, column: asLevels(part.column) })),
        rowCount
      )
  const markers = new Set(parts.flatMap((part) => part.column.gaps ?? []))
  return markers.size > 0 ? { ...column, gaps: [...markers] } : column
}

function appendValues(parts: Part<ValueColumn>[], rowCount: number): ValueColumn {
  const appended = { ...parts[0].column, values: new Float64Array(rowCount).fill(NaN) }
  for (const { column, firstRow } of parts) {
    appended.values.set(column.values, firstRow)
    if (column.rareNotation) appended.rareNotation ??= column.rareNotation
    if (appended.type === 'date' && column.type === 'date') appended.hasTime ||= column.hasTime
    if (appended.type === 'number' && column.type === 'number' && column.dash) appended.dash ??= column.dash
  }
  return appended
}

function asLevels(column: Column): LevelColumn {
  if (hasLevels(column)) return column
  const dictionary = new Dictionary()
  const codes = Int32Array.from(column.values, (value, row) =>
    Number.isNaN(value) ? MISSING : dictionary.codeOf(String(cellAt(column, row)))
  )
  return { name: column.name, type: 'category', codes, levels: dictionary.texts }
}

/** In a category, a new spelling of an earlier table's level becomes that level, unless its own table has both. */
function appendLevels(parts: Part<LevelColumn>[], rowCount: number): LevelColumn {
  const [{ column: first }] = parts
  const dictionary = new Dictionary()
  const levelByKey = new Map<string, string>()
  const codes = new Int32Array(rowCount).fill(MISSING)

  function codeOf(level: string, ownLevels: string[]): number {
    const known = dictionary.find(level)
    if (known !== null) return known
    if (first.type === 'text') return dictionary.codeOf(level)
    const key = levelKey(level)
    const spelling = levelByKey.get(key)
    if (spelling === undefined) levelByKey.set(key, level)
    return dictionary.codeOf(spelling === undefined || findNamed(ownLevels, spelling) ? level : spelling)
  }

  for (const { column, firstRow } of parts) {
    const newCodes = Int32Array.from(column.levels, (level) => codeOf(level, column.levels))
    for (let row = 0; row < column.codes.length; row++)
      if (column.codes[row] !== MISSING) codes[firstRow + row] = newCodes[column.codes[row]]
  }
  return withSortedLevels({ ...first, codes, levels: dictionary.texts })
}

import { type Column, MISSING, type LevelColumn, type NumberColumn } from './table'

const converted = new WeakMap<NumberColumn, LevelColumn>()
const sources = new WeakMap<Column, NumberColumn>()

/** The same cells as a category, with one level for each number. */
export function numbersAsLevels(column: NumberColumn): LevelColumn {
  const known = converted.get(column)
  if (known) return known
  const codeOf = new Map<number, number>()
  const codes = Int32Array.from(column.values, (value) => {
    if (Number.isNaN(value)) return MISSING
    if (!codeOf.has(value)) codeOf.set(value, codeOf.size)
    return codeOf.get(value) ?? MISSING
  })
  const { name, gaps } = column
  const category: LevelColumn = {
    name,
    type: 'category',
    codes,
    levels: Array.from(codeOf.keys(), String),
    ...(gaps && { gaps })
  }
  converted.set(column, category)
  sources.set(category, column)
  return category
}

/** The column as its file has it, where `numbersAsLevels` made this one from it. */
export function asRead(column: Column): Column {
  return sources.get(column) ?? column
}

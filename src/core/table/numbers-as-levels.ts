import { type Column, MISSING, type LevelColumn, type NumberColumn } from './table'

const categoryByOriginal = new WeakMap<NumberColumn, LevelColumn>()
const originalByCategory = new WeakMap<Column, NumberColumn>()

/** The same cells as a category, with one level for each number. */
export function numbersAsLevels(column: NumberColumn): LevelColumn {
  const known = categoryByOriginal.get(column)
  if (known) return known
  const codeByValue = new Map<number, number>()
  const codes = Int32Array.from(column.values, (value) => {
    if (Number.isNaN(value)) return MISSING
    if (!codeByValue.has(value)) codeByValue.set(value, codeByValue.size)
    return codeByValue.get(value) ?? MISSING
  })
  const levels = Array.from(codeByValue.keys(), String)
  const category: LevelColumn = { name: column.name, type: 'category', codes, levels }
  if (column.gaps) category.gaps = column.gaps
  categoryByOriginal.set(column, category)
  originalByCategory.set(category, column)
  return category
}

/** Returns the number column from which `numbersAsLevels` made `column`, or else `column` itself. */
export function originalColumn(column: Column): Column {
  return originalByCategory.get(column) ?? column
}

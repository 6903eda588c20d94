// A column that the user has given another type in a new file takes that type in the dataset too.
import { findNamed } from '../named'
import { parseNumber } from '../table/parse-number'
import { type Column, hasLevels, type Table } from '../table/table'

/** The file's columns whose cells cannot join those of the dataset's column of the same name. */
export function retypedColumns(before: Table, after: Table): Pick<Column, 'name' | 'type'>[] {
  return after.columns.flatMap((column) => {
    const own = findNamed(before.columns, column.name)
    if (!own || own.computed || own.type === column.type) return []
    return hasLevels(own) && hasLevels(column) ? [] : [{ name: column.name, type: column.type }]
  })
}

/**
 * Where a column of numbers in `original` has become levels in `retyped`, spells them as the file does.
 * An earlier update keeps "1.50" as 1.5, which must not become a level of its own.
 */
export function withNumbersSpeltAs(retyped: Table, file: Table, original: Table): Table {
  const columns = retyped.columns.map((column) => {
    const numbers = findNamed(original.columns, column.name)
    const other = findNamed(file.columns, column.name)
    if (numbers?.type !== 'number' || !hasLevels(column) || !other || !hasLevels(other)) return column
    const valueOf = (level: string): number => parseNumber(level, numbers.decimalMark)
    const spellings = new Map(other.levels.map((level) => [valueOf(level), level]))
    spellings.delete(NaN)
    const known = new Set(other.levels)
    const taken = new Set(column.levels)
    const levels = column.levels.map((level) => {
      const spelling = spellings.get(valueOf(level))
      if (spelling === undefined || known.has(level) || taken.has(spelling)) return level
      taken.add(spelling)
      return spelling
    })
    return { ...column, levels }
  })
  return { ...retyped, columns }
}

// If the user changes a column's type in a new file, the dataset's column is converted to that type too.
import { findNamed } from '../named'
import { parseNumber } from '../table/parse-number'
import { type Column, hasLevels, type Table } from '../table/table'

/** Lists the file's columns whose new type cannot be appended to the dataset's column of the same name. */
export function retypedColumns(before: Table, after: Table): Pick<Column, 'name' | 'type'>[] {
  return after.columns.flatMap((column) => {
    const datasetColumn = findNamed(before.columns, column.name)
    if (!datasetColumn || datasetColumn.computed || datasetColumn.type === column.type) return []
    return hasLevels(datasetColumn) && hasLevels(column) ? [] : [{ name: column.name, type: column.type }]
  })
}

/**
 * For number columns that were converted to levels, adopts the file's spelling of each number. For example,
 * an earlier update stored "1.50" as 1.5, and "1.5" and "1.50" must not become two levels. `original` is the
 * dataset before the conversion.
 */
export function respellRetypedNumbers(retyped: Table, file: Table, original: Table): Table {
  const columns = retyped.columns.map((column) => {
    const originalColumn = findNamed(original.columns, column.name)
    const fileColumn = findNamed(file.columns, column.name)
    if (originalColumn?.type !== 'number' || !hasLevels(column) || !fileColumn || !hasLevels(fileColumn))
      return column
    const valueOf = (level: string): number => parseNumber(level, originalColumn.decimalMark)
    const spellings = new Map(fileColumn.levels.map((level) => [valueOf(level), level]))
    spellings.delete(NaN)
    const fileLevels = new Set(fileColumn.levels)
    const taken = new Set(column.levels)
    const levels = column.levels.map((level) => {
      const spelling = spellings.get(valueOf(level))
      if (spelling === undefined || fileLevels.has(level) || taken.has(spelling)) return level
      taken.add(spelling)
      return spelling
    })
    return { ...column, levels }
  })
  return { ...retyped, columns }
}

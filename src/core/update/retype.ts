// If the user changes a column's type in a new file, the dataset's column is converted to that type too.
import { findNamed } from '../named'
import { type Column, hasLevels, type Table } from '../table/table'

/** Lists the file's columns whose new type cannot be appended to the dataset's column of the same name. */
export function retypedColumns(before: Table, after: Table): Pick<Column, 'name' | 'type'>[] {
  return after.columns.flatMap((column) => {
    const datasetColumn = findNamed(before.columns, column.name)
    if (!datasetColumn || datasetColumn.computed || datasetColumn.type === column.type) return []
    return hasLevels(datasetColumn) && hasLevels(column) ? [] : [{ name: column.name, type: column.type }]
  })
}

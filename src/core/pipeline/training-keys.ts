import { type Preparation, sourceColumns } from '../features/preparation'
import { rowKeys, tellsRowsApart } from '../table/row-keys'
import { type Column, columnNamed, type Table } from '../table/table'

export function keyedColumns(preparation: Preparation, table: Table): Column[] {
  return sourceColumns(preparation).map(({ name }) => columnNamed(table, name))
}

/** What a model keeps in order to know its training rows again. Nothing, if new rows would equal them by chance. */
export function trainingKeys(
  preparation: Preparation,
  table: Table,
  rows: Int32Array
): Int32Array | undefined {
  const columns = keyedColumns(preparation, table)
  return tellsRowsApart(columns, rows) ? rowKeys(columns, rows).sort() : undefined
}

import { type Preparation, sourceColumns } from '../features/preparation'
import { rowKeys, canTellRowsApart } from '../table/row-keys'
import { type Column, columnNamed, type Table } from '../table/table'

/** Lists the columns whose cells make up a row's key. */
export function keyedColumns(preparation: Preparation, table: Table): Column[] {
  return sourceColumns(preparation).map(({ name }) => columnNamed(table, name))
}

/**
 * Returns the hashes by which a model recognises its training rows, or undefined if new rows would often match by
 * chance.
 */
export function trainingKeys(
  preparation: Preparation,
  table: Table,
  rows: Int32Array
): Int32Array | undefined {
  const columns = keyedColumns(preparation, table)
  return canTellRowsApart(columns, rows) ? rowKeys(columns, rows).sort() : undefined
}

import { keyedColumns } from '../pipeline/training-keys'
import type { Model } from '../pipeline/model'
import { rowKeys } from '../table/row-keys'
import { allRows, type Table } from '../table/table'

/**
 * Returns a function that flags each row of a table: 1 if the model was trained on it. The table must have
 * the model's source columns. Returns null if the model keeps no hashes of its training rows.
 */
export function trainingRowMarker({ data, preparation }: Model): ((table: Table) => Uint8Array) | null {
  const trainingKeys = new Set(data.rowKeys)
  if (trainingKeys.size === 0) return null
  return (table) => {
    const keys = rowKeys(keyedColumns(preparation, table), allRows(table.rowCount))
    return Uint8Array.from(keys, (key) => (trainingKeys.has(key) ? 1 : 0))
  }
}

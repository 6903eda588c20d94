import { keyedColumns } from '../pipeline/training-keys'
import type { Model } from '../pipeline/model'
import { rowKeys } from '../table/row-keys'
import { allRows, type Table } from '../table/table'

/** Marks the rows of a table of source columns that the model learnt from. Null for a model that cannot tell. */
export function trainingRowMarker({ data, preparation }: Model): ((table: Table) => Uint8Array) | null {
  const known = new Set(data.rowKeys)
  if (known.size === 0) return null
  return (table) =>
    Uint8Array.from(rowKeys(keyedColumns(preparation, table), allRows(table.rowCount)), (key) =>
      Number(known.has(key))
    )
}

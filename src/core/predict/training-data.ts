import { wholeRow, widthOf } from '../numeric/matrix'
import { type Model, tableRowOfVector } from '../pipeline/model'
import { encodeRows } from '../features/encode'
import { meansColumns } from '../features/out-of-fold'
import { keyedColumns } from '../pipeline/training-keys'
import { rowKeys, sumOfKeys } from '../table/row-keys'
import type { Table } from '../table/table'

const VECTORS_SOUGHT = 20

/**
 * Recognises the table that a model was fitted on, whose scores would flatter it, under any name and
 * in any dialect: its support vectors turn up in their own rows. Where they are withheld, the keys of
 * the rows in the training rows' places add up to the sum that the model keeps.
 */
export class TrainingDataDetector {
  private readonly sought: number
  private found = 0
  private keySum = 0

  constructor(private readonly model: Model) {
    this.sought = Math.min(VECTORS_SOUGHT, model.svm.vectors.rows)
  }

  /** `table` holds the source columns and the features of the rows from `firstRow` on. */
  add(table: Table, firstRow: number): void {
    const { preparation, svm } = this.model
    if (svm.withheld?.rowKeySum !== undefined) this.addKeys(table, firstRow)
    const outOfFold = new Set(meansColumns(preparation).map(({ column }) => column))
    // With nothing else to go by, any table would be recognised.
    if (outOfFold.size === widthOf(svm.vectors)) return
    for (let vector = 0; vector < this.sought; vector++) {
      const row = tableRowOfVector(this.model, vector) - firstRow
      if (row < 0 || row >= table.rowCount) continue
      const values = wholeRow(encodeRows(preparation, table, Int32Array.of(row)), 0)
      const same = wholeRow(svm.vectors, vector).every(
        (value, column) =>
          outOfFold.has(column) || Math.abs(value - values[column]) <= 1e-6 * (1 + Math.abs(value))
      )
      this.found += Number(same)
    }
  }

  private addKeys(table: Table, firstRow: number): void {
    const { preparation, data } = this.model
    const rows = data.trainingRows
      .filter((row) => row >= firstRow && row < firstRow + table.rowCount)
      .map((row) => row - firstRow)
    this.keySum = sumOfKeys([this.keySum, sumOfKeys(rowKeys(keyedColumns(preparation, table), rows))])
  }

  get recognised(): boolean {
    const { withheld } = this.model.svm
    if (withheld) return this.keySum === withheld.rowKeySum
    return this.found > 0 && this.found === this.sought
  }
}

import { wholeRow, widthOf } from '../numeric/matrix'
import { type Model, tableRowOfVector } from './model'
import { encodeRows } from '../features/encode'
import { meansColumns } from '../features/out-of-fold'
import { keyedColumns } from './training-keys'
import { rowKeys, sumOfKeys } from '../table/row-keys'
import type { Table } from '../table/table'

const MAX_VECTORS_CHECKED = 20
const TOLERANCE = 1e-6

/**
 * Recognises the table that a model was fitted on, whatever the file's name or format, since metrics on that table are
 * too optimistic. It checks that the first few support vectors appear at their original row numbers. If the model has
 * no support vectors stored, it hashes the rows at the training row numbers instead, and compares the sum with the
 * stored sum.
 */
export class TrainingDataDetector {
  private readonly vectorsToCheck: number
  private vectorsFound = 0
  private keySum = 0

  constructor(private readonly model: Model) {
    this.vectorsToCheck = Math.min(MAX_VECTORS_CHECKED, model.svm.vectors.rows)
  }

  /** Checks a batch that starts at row `firstRow` of the input. `table` has the source columns and the features. */
  add(table: Table, firstRow: number): void {
    const { preparation, svm } = this.model
    if (svm.withheld?.rowKeySum !== undefined) this.addKeys(table, firstRow)
    // Target means were computed out of fold in training, so the same row gets different values now.
    const outOfFoldColumns = new Set(meansColumns(preparation).map(({ column }) => column))
    // With no other column to compare, any table would be recognised.
    if (outOfFoldColumns.size === widthOf(svm.vectors)) return
    for (let vector = 0; vector < this.vectorsToCheck; vector++) {
      const row = tableRowOfVector(this.model, vector) - firstRow
      if (row < 0 || row >= table.rowCount) continue
      const values = wholeRow(encodeRows(preparation, table, Int32Array.of(row)), 0)
      const isSame = wholeRow(svm.vectors, vector).every(
        (value, column) =>
          outOfFoldColumns.has(column) ||
          Math.abs(value - values[column]) <= TOLERANCE * (1 + Math.abs(value))
      )
      if (isSame) this.vectorsFound++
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
    return this.vectorsFound > 0 && this.vectorsFound === this.vectorsToCheck
  }
}

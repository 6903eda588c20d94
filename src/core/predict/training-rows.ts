import { matrixRow } from '../numeric/matrix'
import { type Model, tableRowOfVector } from '../pipeline/model'
import { encodeRows } from '../features/encode'
import type { Table } from '../table/table'

const WITNESSES = 20

/**
 * Recognises the table that a model was fitted on, whose scores would flatter it, under any name and
 * in any dialect: its support vectors turn up in their own rows.
 */
export class TrainingRowsWatch {
  private readonly vectors: number[]
  private found = 0

  constructor(private readonly model: Model) {
    this.vectors = Array.from({ length: Math.min(WITNESSES, model.svm.vectors.rows) }, (_, vector) => vector)
  }

  /** `table` holds the features of the rows from `firstRow` on. */
  add(table: Table, firstRow: number): void {
    const { preparation, svm } = this.model
    for (const vector of this.vectors) {
      const row = tableRowOfVector(this.model, vector) - firstRow
      if (row < 0 || row >= table.rowCount) continue
      const { values } = encodeRows(preparation, table, Int32Array.of(row))
      const same = matrixRow(svm.vectors, vector).every(
        (value, column) => Math.abs(value - values[column]) <= 1e-6 * (1 + Math.abs(value))
      )
      this.found += Number(same)
    }
  }

  get recognised(): boolean {
    return this.found > 0 && this.found === this.vectors.length
  }
}

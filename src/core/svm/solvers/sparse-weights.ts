import { type Matrix, widthOf } from '../../numeric/matrix'
import { addSparseRow, type SparseColumns, sparseDot, sparseSquaredNorm } from '../../numeric/sparse'
import { middleOf } from '../linear'

/** θ = Σ βᵢ (xᵢ − origin) for a matrix with sparse columns. One thread's machines use it in turn. */
export class SparseWeights {
  /** Of the dense columns. Sparse ones are measured from 0. */
  readonly origin: Float64Array
  readonly squaredNorms: Float64Array
  readonly values: Float64Array

  constructor(
    private readonly matrix: Matrix,
    private readonly sparse: SparseColumns
  ) {
    const { rows, columns, values } = matrix
    this.origin = middleOf(matrix)
    this.values = new Float64Array(widthOf(matrix))
    this.squaredNorms = new Float64Array(rows).map((_, row) =>
      this.origin.reduce(
        (sum, middle, column) => sum + (values[row * columns + column] - middle) ** 2,
        sparseSquaredNorm(sparse, row)
      )
    )
  }

  score(row: number): number {
    const { origin, values: weights } = this
    const { columns, values } = this.matrix
    let sum = sparseDot(this.sparse, row, weights, columns)
    for (let column = 0; column < columns; column++)
      sum += weights[column] * (values[row * columns + column] - origin[column])
    return sum
  }

  add(row: number, factor: number): void {
    const { origin, values: weights } = this
    const { columns, values } = this.matrix
    addSparseRow(this.sparse, row, factor, weights, columns)
    for (let column = 0; column < columns; column++)
      weights[column] += factor * (values[row * columns + column] - origin[column])
  }
}

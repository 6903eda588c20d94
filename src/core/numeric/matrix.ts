import {
  addSparseRow,
  entryCount,
  type SparseColumns,
  sparseDot,
  sparseSquaredNorm,
  takeSparseRows
} from './sparse'

/** Adjacent 0/1 columns that encode one category: each row has at most one 1 among them. */
export interface OneHotBlock {
  start: number
  width: number
}

/** Prepared rows, one after another: the cell (row, column) is `values[row * columns + column]`. */
export interface Matrix {
  rows: number
  columns: number
  values: Float64Array
  /** Lets a kernel work from a category's code. Leave it empty where such columns hold fractions. */
  oneHotBlocks: OneHotBlock[]
  /** Further columns, which follow the dense ones. `columns` and `values` do not include them. */
  sparse?: SparseColumns
}

/** The dense columns and the sparse ones. */
export const widthOf = ({ columns, sparse }: Matrix): number => columns + (sparse?.columns ?? 0)

/** The numbers that are held for a row, on average. */
export function cellsPerRow({ rows, columns, sparse }: Matrix): number {
  return columns + (sparse && rows > 0 ? entryCount(sparse) / rows : 0)
}

export function matrixBytes({ values, sparse }: Matrix): number {
  return values.byteLength + (sparse ? 8 * entryCount(sparse) : 0)
}

/** A row with its sparse columns written out. */
export function wholeRow(matrix: Matrix, row: number): Float64Array {
  if (!matrix.sparse) return matrixRow(matrix, row)
  const whole = new Float64Array(widthOf(matrix))
  addRow(matrix, row, 1, whole)
  return whole
}

/** A row's dot product with a point of the matrix's whole width. */
export function rowDot({ columns, values, sparse }: Matrix, row: number, point: Float64Array): number {
  let sum = sparse ? sparseDot(sparse, row, point, columns) : 0
  for (let column = 0; column < columns; column++) sum += values[row * columns + column] * point[column]
  return sum
}

/** point += factor × row. */
export function addRow(
  { columns, values, sparse }: Matrix,
  row: number,
  factor: number,
  point: Float64Array
): void {
  for (let column = 0; column < columns; column++) point[column] += factor * values[row * columns + column]
  if (sparse) addSparseRow(sparse, row, factor, point, columns)
}

/** Gives any row's squared distance from a point, whose dense columns may change meanwhile. */
export function distancesFrom(
  { columns, values, sparse }: Matrix,
  point: Float64Array
): (row: number) => number {
  const pointSquares = point.subarray(columns).reduce((sum, value) => sum + value * value, 0)
  return (row) => {
    let sum = sparse
      ? Math.max(
          0,
          pointSquares + sparseSquaredNorm(sparse, row) - 2 * sparseDot(sparse, row, point, columns)
        )
      : 0
    for (let column = 0; column < columns; column++)
      sum += (values[row * columns + column] - point[column]) ** 2
    return sum
  }
}

/** The sum of the sparse columns' variances. */
export function sparseVariance({ rows, sparse }: Matrix): number {
  if (!sparse) return 0
  const mean = new Float64Array(sparse.columns)
  let squares = 0
  for (let row = 0; row < rows; row++) {
    addSparseRow(sparse, row, 1 / rows, mean, 0)
    squares += sparseSquaredNorm(sparse, row) / rows
  }
  return Math.max(
    0,
    mean.reduce((left, value) => left - value * value, squares)
  )
}

/** A row's dense columns. */
export function matrixRow(matrix: Matrix, row: number): Float64Array {
  return matrix.values.subarray(row * matrix.columns, (row + 1) * matrix.columns)
}

export function takeMatrixRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const values = new Float64Array(rows.length * matrix.columns)
  for (let index = 0; index < rows.length; index++)
    values.set(matrixRow(matrix, rows[index]), index * matrix.columns)
  return {
    ...matrix,
    rows: rows.length,
    values,
    ...(matrix.sparse && { sparse: takeSparseRows(matrix.sparse, rows) })
  }
}

/** Up to `most` rows from `first` on, without a copy. */
export function matrixRows(matrix: Matrix, first: number, most: number): Matrix {
  const { sparse } = matrix
  const rows = Math.min(most, matrix.rows - first)
  return {
    ...matrix,
    rows,
    values: matrix.values.subarray(first * matrix.columns, (first + rows) * matrix.columns),
    ...(sparse && { sparse: { ...sparse, starts: sparse.starts.subarray(first, first + rows + 1) } })
  }
}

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
  /**
   * These blocks let a kernel compare level codes instead of columns. Leave the list empty if the columns can
   * hold fractions.
   */
  oneHotBlocks: OneHotBlock[]
  /** Sparse columns, which follow the dense ones. `columns` and `values` do not include them. */
  sparse?: SparseColumns
}

/** Counts the dense columns and the sparse ones together. */
export const widthOf = ({ columns, sparse }: Matrix): number => columns + (sparse?.columns ?? 0)

/** Returns how many numbers are stored for a row, on average. */
export function cellsPerRow({ rows, columns, sparse }: Matrix): number {
  return columns + (sparse && rows > 0 ? entryCount(sparse) / rows : 0)
}

export function matrixBytes({ values, sparse }: Matrix): number {
  return values.byteLength + (sparse ? 8 * entryCount(sparse) : 0)
}

/** Returns a row as a dense vector that includes its sparse columns. */
export function wholeRow(matrix: Matrix, row: number): Float64Array {
  if (!matrix.sparse) return matrixRow(matrix, row)
  const cells = new Float64Array(widthOf(matrix))
  addRow(matrix, row, 1, cells)
  return cells
}

/** Returns a row's dot product with a point of the matrix's whole width. */
export function rowDot({ columns, values, sparse }: Matrix, row: number, point: Float64Array): number {
  let sum = sparse ? sparseDot(sparse, row, point, columns) : 0
  for (let column = 0; column < columns; column++) sum += values[row * columns + column] * point[column]
  return sum
}

/** Adds factor × row to a point of the matrix's whole width. */
export function addRow(
  { columns, values, sparse }: Matrix,
  row: number,
  factor: number,
  point: Float64Array
): void {
  for (let column = 0; column < columns; column++) point[column] += factor * values[row * columns + column]
  if (sparse) addSparseRow(sparse, row, factor, point, columns)
}

/**
 * Makes a function that gives any row's squared distance from a point. The point's dense columns may change
 * between calls, but its sparse ones may not.
 */
export function squaredDistancesFrom(
  { columns, values, sparse }: Matrix,
  point: Float64Array
): (row: number) => number {
  const pointSquares = point.subarray(columns).reduce((sum, value) => sum + value * value, 0)
  return (row) => {
    let sum = 0
    if (sparse) {
      const product = sparseDot(sparse, row, point, columns)
      sum = Math.max(0, pointSquares + sparseSquaredNorm(sparse, row) - 2 * product)
    }
    for (let column = 0; column < columns; column++)
      sum += (values[row * columns + column] - point[column]) ** 2
    return sum
  }
}

/** Returns the sum of the sparse columns' variances, as the mean of ‖x‖² minus ‖mean‖². */
export function sparseVariance({ rows, sparse }: Matrix): number {
  if (!sparse) return 0
  const mean = new Float64Array(sparse.columns)
  let squares = 0
  for (let row = 0; row < rows; row++) {
    addSparseRow(sparse, row, 1 / rows, mean, 0)
    squares += sparseSquaredNorm(sparse, row) / rows
  }
  const variance = mean.reduce((rest, value) => rest - value * value, squares)
  return Math.max(0, variance)
}

/** Returns a view of a row's dense columns. */
export function matrixRow(matrix: Matrix, row: number): Float64Array {
  return matrix.values.subarray(row * matrix.columns, (row + 1) * matrix.columns)
}

/** Copies the listed rows into a new matrix. */
export function takeMatrixRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const values = new Float64Array(rows.length * matrix.columns)
  for (let index = 0; index < rows.length; index++)
    values.set(matrixRow(matrix, rows[index]), index * matrix.columns)
  const taken = { ...matrix, rows: rows.length, values }
  if (matrix.sparse) taken.sparse = takeSparseRows(matrix.sparse, rows)
  return taken
}

/** Multiplies each dense column by its scale, in a new matrix. */
export function scaleColumns(matrix: Matrix, scales: ArrayLike<number>): Matrix {
  const values = matrix.values.map((value, cell) => value * scales[cell % matrix.columns])
  return { ...matrix, values, oneHotBlocks: [] }
}

/** Returns a view of up to `maxRows` rows from `first` on, without a copy. */
export function sliceMatrixRows(matrix: Matrix, first: number, maxRows: number): Matrix {
  const { sparse } = matrix
  const rows = Math.min(maxRows, matrix.rows - first)
  const values = matrix.values.subarray(first * matrix.columns, (first + rows) * matrix.columns)
  const view = { ...matrix, rows, values }
  if (sparse) view.sparse = { ...sparse, starts: sparse.starts.subarray(first, first + rows + 1) }
  return view
}

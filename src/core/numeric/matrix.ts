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
}

export function matrixRow(matrix: Matrix, row: number): Float64Array {
  return matrix.values.subarray(row * matrix.columns, (row + 1) * matrix.columns)
}

export function takeMatrixRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const values = new Float64Array(rows.length * matrix.columns)
  for (let index = 0; index < rows.length; index++)
    values.set(matrixRow(matrix, rows[index]), index * matrix.columns)
  return { ...matrix, rows: rows.length, values }
}

/** Up to `most` rows from `first` on, without a copy. */
export function matrixRows(matrix: Matrix, first: number, most: number): Matrix {
  const rows = Math.min(most, matrix.rows - first)
  return {
    ...matrix,
    rows,
    values: matrix.values.subarray(first * matrix.columns, (first + rows) * matrix.columns)
  }
}

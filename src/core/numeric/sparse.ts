/**
 * Columns that are nearly all 0, such as word counts, in compressed sparse row form. Row r's entries run from
 * `starts[r]` up to `starts[r + 1]`, in ascending order of `indexes`. The first start need not be 0.
 */
export interface SparseColumns {
  columns: number
  starts: Int32Array
  indexes: Int32Array
  values: Float32Array
}

export const entryCount = ({ starts }: SparseColumns): number => starts[starts.length - 1] - starts[0]

/** Copies the listed rows. */
export function takeSparseRows(sparse: SparseColumns, rows: ArrayLike<number>): SparseColumns {
  const starts = new Int32Array(rows.length + 1)
  for (let at = 0; at < rows.length; at++)
    starts[at + 1] = starts[at] + sparse.starts[rows[at] + 1] - sparse.starts[rows[at]]
  const indexes = new Int32Array(starts[rows.length])
  const values = new Float32Array(starts[rows.length])
  for (let at = 0; at < rows.length; at++) {
    for (let from = sparse.starts[rows[at]], to = starts[at]; to < starts[at + 1]; from++, to++) {
      indexes[to] = sparse.indexes[from]
      values[to] = sparse.values[from]
    }
  }
  return { columns: sparse.columns, starts, indexes, values }
}

/** Returns one row's dot product with a dense vector, in which the sparse columns begin at `offset`. */
export function sparseDot(
  { starts, indexes, values }: SparseColumns,
  row: number,
  dense: Float64Array,
  offset: number
): number {
  let sum = 0
  for (let at = starts[row], end = starts[row + 1]; at < end; at++)
    sum += values[at] * dense[offset + indexes[at]]
  return sum
}

/** Adds factor × row to a dense vector, in which the sparse columns begin at `offset`. */
// eslint-disable-next-line max-params -- Hot loops call this for each row or word, and must not allocate.
export function addSparseRow(
  { starts, indexes, values }: SparseColumns,
  row: number,
  factor: number,
  dense: Float64Array,
  offset: number
): void {
  for (let at = starts[row], end = starts[row + 1]; at < end; at++)
    dense[offset + indexes[at]] += factor * values[at]
}

export function sparseSquaredNorm({ starts, values }: SparseColumns, row: number): number {
  let sum = 0
  for (let at = starts[row], end = starts[row + 1]; at < end; at++) sum += values[at] * values[at]
  return sum
}

/** Swaps rows and columns, so that each row of the result lists the rows that have one column. */
export function transposeSparse(sparse: SparseColumns): SparseColumns {
  const rows = sparse.starts.length - 1
  const starts = new Int32Array(sparse.columns + 1)
  for (let at = sparse.starts[0]; at < sparse.starts[rows]; at++) starts[sparse.indexes[at] + 1]++
  for (let column = 0; column < sparse.columns; column++) starts[column + 1] += starts[column]
  const indexes = new Int32Array(entryCount(sparse))
  const values = new Float32Array(entryCount(sparse))
  const nextEntries = starts.slice()
  for (let row = 0; row < rows; row++) {
    for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++) {
      const entry = nextEntries[sparse.indexes[at]]++
      indexes[entry] = row
      values[entry] = sparse.values[at]
    }
  }
  return { columns: rows, starts, indexes, values }
}

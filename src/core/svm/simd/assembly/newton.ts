// The passes over the rows that one Newton step takes: see solvers/newton-solver.ts. Each row is `width` long.
import { addScaled, copyScaled, dot } from './dense'
import { Numbers, Words } from './memory'

/** Sets products[i] = rowᵢ · vector, for the rows from `from` up to `to`. */
export function multiplyRows(
  rows: usize,
  width: usize,
  from: usize,
  to: usize,
  vector: usize,
  products: Numbers
): void {
  for (let row = from; row < to; row++) products[row] = dot(rows + row * (width << 3), vector, width)
}

/** Adds Σ weights[i] × rowᵢ to `sum`, over the rows from `from` up to `to`. */
export function addWeightedRows(rows: usize, width: usize, from: usize, to: usize, weights: Numbers, sum: usize): void {
  for (let row = from; row < to; row++)
    if (weights[row] != 0) addScaled(sum, weights[row], rows + row * (width << 3), width)
}

/** Copies `count` rows to `out`, side by side, each times the square root of its weight. */
export function gatherScaledRows(
  rows: usize,
  width: usize,
  rowIndexes: Words,
  count: usize,
  weights: Numbers,
  out: usize
): void {
  for (let at: usize = 0; at < count; at++)
    copyScaled(out + at * (width << 3), sqrt(weights[rowIndexes[at]]), rows + rowIndexes[at] * (width << 3), width)
}

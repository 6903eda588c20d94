// Computes the weights θ of linear machines, and scores rows with them.
import { addRow, type Matrix, rowDot, widthOf } from '../numeric/matrix'
import type { Resumable } from './steps'
import type { ScoringModel, SparseWeights } from './svm'

const cellsBetweenYields = 2 ** 22
const centreSampleRows = 31

/** A subset of a matrix's rows, each used as x − origin. `origin` is the approximate centre of the data. */
export interface CentredRows {
  matrix: Matrix
  rows: Int32Array
  origin: Float64Array
}

/**
 * Estimates the centre as the mean of a few rows. It is exact for a constant column, which is then 0 after
 * centring.
 */
export function approximateCentre({ rows, columns, values }: Matrix): Float64Array {
  const samples = Math.min(rows, centreSampleRows)
  const centre = new Float64Array(columns)
  for (let column = 0; samples > 0 && column < columns; column++) {
    let sum = 0
    for (let sample = 0; sample < samples; sample++)
      sum += values[Math.floor((sample * rows) / samples) * columns + column] - values[column]
    centre[column] = values[column] + sum / samples
  }
  return centre
}

/** Calls `run` on consecutive ranges of rows, and yields after each. */
function* forEachRun(
  { matrix, rows }: CentredRows,
  run: (from: number, to: number) => void
): Resumable<void> {
  const length = Math.ceil(cellsBetweenYields / (matrix.columns + 1))
  for (let from = 0; from < rows.length; from += length) {
    run(from, Math.min(rows.length, from + length))
    yield
  }
}

/** Writes each xᵢ − origin at the start of a row of `width` cells. Returns each column's largest |x − origin|. */
export function* writeCentredRows(
  data: CentredRows,
  cells: Float64Array,
  width: number
): Resumable<Float64Array> {
  const { rows, origin } = data
  const { values, columns } = data.matrix
  const spreads = new Float64Array(columns)
  yield* forEachRun(data, (from, to) => {
    for (let row = from; row < to; row++) {
      for (let column = 0, at = rows[row] * columns; column < columns; column++, at++) {
        const cell = values[at] - origin[column]
        cells[row * width + column] = cell
        if (Math.abs(cell) > spreads[column]) spreads[column] = Math.abs(cell)
      }
    }
  })
  return spreads
}

/** Computes θ = Σ βᵢ (xᵢ − origin), which is Σ βᵢ xᵢ when Σβ = 0. */
export function* computeWeights(data: CentredRows, beta: Float64Array): Resumable<Float64Array> {
  const { rows, origin } = data
  const { values, columns } = data.matrix
  const weights = new Float64Array(columns)
  yield* forEachRun(data, (from, to) => {
    for (let row = from; row < to; row++) {
      if (beta[row] === 0) continue
      for (let column = 0, at = rows[row] * columns; column < columns; column++, at++)
        weights[column] += beta[row] * (values[at] - origin[column])
    }
  })
  return weights
}

/** Sets each scoreᵢ to θ·(xᵢ − origin). */
export function* scoreRows(data: CentredRows, weights: Float64Array, scores: Float64Array): Resumable<void> {
  const { rows, origin } = data
  const { values, columns } = data.matrix
  yield* forEachRun(data, (from, to) => {
    for (let row = from; row < to; row++) {
      let sum = 0
      for (let column = 0, at = rows[row] * columns; column < columns; column++, at++)
        sum += weights[column] * (values[at] - origin[column])
      scores[row] = sum
    }
  })
}

/** Returns a linear machine's θ, over the dense columns and then the sparse ones. */
export function machineWeights(
  { vectors }: ScoringModel,
  machine: ScoringModel['machines'][number]
): Float64Array {
  if (machine.weights) return machine.weights
  const weights = new Float64Array(widthOf(vectors))
  const { sparseWeights } = machine
  sparseWeights?.indexes.forEach((column, at) => (weights[column] = sparseWeights.values[at]))
  machine.vectors.forEach((vector, at) => addRow(vectors, vector, machine.coefficients[at], weights))
  return weights
}

/** Adds factor × θ to `termWeights`, for just the part of θ that follows the `denseColumns`. */
export function addTermWeights(
  { indexes, values }: SparseWeights,
  factor: number,
  termWeights: Float64Array,
  denseColumns: number
): void {
  for (let at = 0; at < indexes.length; at++)
    if (indexes[at] >= denseColumns) termWeights[indexes[at] - denseColumns] += factor * values[at]
}

/** Writes θ·x + bias at `row * machines + machine`, for every machine that has `weights`. */
export function scoreByWeights(
  machines: ScoringModel['machines'],
  matrix: Matrix,
  scores: Float64Array
): void {
  machines.forEach(({ weights, bias }, machine) => {
    if (!weights) return
    for (let row = 0; row < matrix.rows; row++)
      scores[row * machines.length + machine] = bias + rowDot(matrix, row, weights)
  })
}

export function dot(first: Float64Array, second: Float64Array): number {
  let sum = 0
  for (let at = 0; at < first.length; at++) sum += first[at] * second[at]
  return sum
}

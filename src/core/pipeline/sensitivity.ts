// Measures how strongly the scores depend on each prepared column.
import { type Matrix, matrixRow } from '../numeric/matrix'
import type { Svm } from '../svm/svm'

/** The budget for computing slopes, in multiply-adds. It equals about a twentieth of a second. */
const OPERATION_BUDGET = 3e7
const MIN_PROBES = 24
const MAX_PROBES = 200

/**
 * Estimates, to first order, how far the scores move when each prepared column is shuffled. That is the column's
 * variance times the mean squared slope of the scores along it, summed over the machines. For a linear machine on
 * standardised columns it is θⱼ². The slopes are taken at support vectors, since that is where the boundary is.
 */
export function columnSensitivities(svm: Svm, matrix: Matrix): Float64Array {
  const columnVariances = variances(matrix)
  return squaredSlopes(svm).map((square, column) => square * columnVariances[column])
}

/**
 * Sums the squared slope of the score along each column, up to a common factor. The sum is over the machines, and over
 * some evenly spaced support vectors. The kernel must be linear or RBF.
 */
function squaredSlopes(svm: Svm): Float64Array {
  const { kernel, vectors, machines } = svm
  const squares = new Float64Array(vectors.columns)
  const addSquares = (gradient: Float64Array): void => {
    for (let column = 0; column < gradient.length; column++) squares[column] += gradient[column] ** 2
  }
  if (kernel.kind === 'linear') {
    // A machine that reads free text has no dense weights, and adds nothing.
    for (const { weights } of machines) if (weights) addSquares(weights)
    return squares
  }
  if (kernel.kind !== 'rbf') throw new Error('Slopes are measured only for the linear and RBF kernels.')
  const vectorVisits = machines.reduce((sum, machine) => sum + machine.vectors.length, vectors.rows)
  const affordableProbes = Math.floor(OPERATION_BUDGET / (vectorVisits * vectors.columns))
  const probeCount = Math.min(vectors.rows, MAX_PROBES, Math.max(MIN_PROBES, affordableProbes))
  for (let probe = 0; probe < probeCount; probe++) {
    const row = Math.floor((probe * vectors.rows) / probeCount)
    forEachRbfGradient(svm, kernel.gamma, matrixRow(vectors, row), addSquares)
  }
  return squares
}

/** Computes each machine's ∇f(x) = 2γ Σ aᵢ k(vᵢ, x) (vᵢ − x), without the common factor 2γ. */
function forEachRbfGradient(
  { vectors, machines }: Svm,
  gamma: number,
  x: Float64Array,
  onGradient: (gradient: Float64Array) => void
): void {
  const { rows, columns, values } = vectors
  const kernelValues = new Float64Array(rows)
  for (let vector = 0; vector < rows; vector++) {
    const first = vector * columns
    let squaredDistance = 0
    for (let column = 0; column < columns; column++) {
      const difference = values[first + column] - x[column]
      squaredDistance += difference * difference
    }
    kernelValues[vector] = Math.exp(-gamma * squaredDistance)
  }
  const weightedVectorSum = new Float64Array(columns)
  for (const machine of machines) {
    let weightSum = 0
    weightedVectorSum.fill(0)
    for (let index = 0; index < machine.vectors.length; index++) {
      const vector = machine.vectors[index]
      const weight = machine.coefficients[index] * kernelValues[vector]
      const first = vector * columns
      weightSum += weight
      for (let column = 0; column < columns; column++)
        weightedVectorSum[column] += weight * values[first + column]
    }
    onGradient(weightedVectorSum.map((sum, column) => sum - weightSum * x[column]))
  }
}

/** Returns the variance of each dense column. */
export function variances({ rows, columns, values }: Matrix): Float64Array {
  const sums = new Float64Array(columns)
  const squares = new Float64Array(columns)
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const value = values[row * columns + column]
      sums[column] += value
      squares[column] += value ** 2
    }
  }
  return squares.map((square, column) => Math.max(0, square / rows - (sums[column] / rows) ** 2))
}

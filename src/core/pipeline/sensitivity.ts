import { type Matrix, matrixRow } from '../numeric/matrix'
import { kernelAt } from '../svm/kernel'
import type { Svm } from '../svm/svm'

/** Multiply-adds to spend on slopes: about a twentieth of a second. */
const OPERATIONS = 3e7
const LEAST_PROBES = 24
const MOST_PROBES = 200

/**
 * For each prepared column, its variance times the mean squared slope of the scores along it, summed
 * over the machines: to first order, how far the scores move when the column is shuffled. For a linear
 * machine on standardised columns this is θⱼ². The slopes are taken at support vectors, where the boundary is.
 */
export function columnSensitivities(svm: Svm, matrix: Matrix): Float64Array {
  const spreads = variances(matrix)
  return squaredSlopes(svm, svm.vectors).map((square, column) => square * spreads[column])
}

/** Summed over the machines and over some evenly spaced rows, up to a common factor. For the linear kernel or RBF. */
export function squaredSlopes(svm: Svm, probes: Matrix): Float64Array {
  const { kernel, vectors, machines } = svm
  const squares = new Float64Array(vectors.columns)
  const add = (slope: Float64Array): void => slope.forEach((value, column) => (squares[column] += value ** 2))
  const terms = machines.reduce((sum, machine) => sum + machine.vectors.length, vectors.rows)
  const count = Math.min(
    probes.rows,
    MOST_PROBES,
    Math.max(LEAST_PROBES, Math.floor(OPERATIONS / (terms * vectors.columns)))
  )
  if (kernel.kind === 'linear') for (const { weights } of machines) add(weights ?? squares)
  else
    for (let probe = 0; probe < count; probe++)
      radialSlopes(svm, matrixRow(probes, Math.floor((probe * probes.rows) / count)), add)
  return squares
}

/** Each machine's ∇f(x) = 2γ Σ aᵢ k(vᵢ, x) (vᵢ − x), without the common factor. */
function radialSlopes(
  { kernel, vectors, machines }: Svm,
  x: Float64Array,
  onSlope: (slope: Float64Array) => void
): void {
  const { rows, columns, values } = vectors
  const rates = new Float64Array(rows)
  const slope = new Float64Array(columns)
  for (let vector = 0, cell = 0; vector < rows; vector++) {
    let distance = 0
    for (let column = 0; column < columns; column++, cell++)
      distance += (values[cell] - x[column]) * (values[cell] - x[column])
    rates[vector] = kernelAt(kernel, distance)
  }
  for (const { vectors: own, coefficients } of machines) {
    let total = 0
    slope.fill(0)
    for (let index = 0; index < own.length; index++) {
      const weight = coefficients[index] * rates[own[index]]
      total += weight
      for (let column = 0, cell = own[index] * columns; column < columns; column++)
        slope[column] += weight * values[cell++]
    }
    onSlope(slope.map((sum, column) => sum - total * x[column]))
  }
}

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

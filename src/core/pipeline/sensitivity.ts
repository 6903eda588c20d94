import { type Matrix, matrixRow } from '../numeric/matrix'
import { kernelValue } from '../svm/kernel'
import type { Svm } from '../svm/svm'

/** Multiply-adds to spend on slopes: about a tenth of a second. */
const OPERATIONS = 6e7
const [LEAST_PROBES, MOST_PROBES] = [8, 200]

/**
 * For each prepared column, its variance times the mean squared slope of the scores along it, summed
 * over the machines: to first order, how far the scores move when the column is shuffled. For a linear
 * machine on standardised columns this is θⱼ². The other kernel that it knows is RBF.
 */
export function columnSensitivities(svm: Svm, matrix: Matrix): Float64Array {
  const squares = new Float64Array(matrix.columns)
  const add = (slope: Float64Array): void => slope.forEach((value, column) => (squares[column] += value ** 2))
  if (svm.kernel.kind === 'linear') for (const { weights } of svm.machines) add(weights ?? squares)
  else for (const probe of probesOf(svm)) radialSlopes(svm, probe, add)
  const spreads = variances(matrix)
  return squares.map((square, column) => square * spreads[column])
}

/** Support vectors, evenly spaced: slopes matter where the boundary is. */
function probesOf({ vectors, machines }: Svm): Float64Array[] {
  const terms = machines.reduce((sum, machine) => sum + machine.vectors.length, vectors.rows)
  const affordable = Math.floor(OPERATIONS / (terms * vectors.columns))
  const count = Math.min(vectors.rows, MOST_PROBES, Math.max(LEAST_PROBES, affordable))
  return Array.from({ length: count }, (_, probe) =>
    matrixRow(vectors, Math.floor((probe * vectors.rows) / count))
  )
}

/** Each machine's ∇f(x) = 2γ Σ aᵢ k(vᵢ, x) (vᵢ − x), without the common factor. */
function radialSlopes(
  { kernel, vectors, machines }: Svm,
  x: Float64Array,
  onSlope: (slope: Float64Array) => void
): void {
  const { rows, columns, values } = vectors
  const rates = Float64Array.from({ length: rows }, (_, vector) =>
    kernelValue(kernel, matrixRow(vectors, vector), x)
  )
  const slope = new Float64Array(columns)
  for (const machine of machines) {
    slope.fill(0)
    machine.vectors.forEach((vector, index) => {
      const [weight, start] = [machine.coefficients[index] * rates[vector], vector * columns]
      for (let column = 0; column < columns; column++)
        slope[column] += weight * (values[start + column] - x[column])
    })
    onSlope(slope)
  }
}

function variances({ rows, columns, values }: Matrix): Float64Array {
  const [sums, squares] = [new Float64Array(columns), new Float64Array(columns)]
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const value = values[row * columns + column]
      sums[column] += value
      squares[column] += value ** 2
    }
  }
  return squares.map((square, column) => Math.max(0, square / rows - (sums[column] / rows) ** 2))
}

/*
 * The first two principal components, by the block Lanczos idea: the covariance C is only ever applied
 * to vectors, which builds a small orthonormal basis Q that holds its leading eigenvectors. Those of
 * QᵀCQ then give C's. With no more columns than the basis has vectors, this is exact.
 */
import { addRow, distancesFrom, type Matrix, rowDot, widthOf } from '../numeric/matrix'
import { type Random, seededRandom } from '../numeric/random'
import { dot } from '../svm/linear'
import type { Work } from '../work'

export interface Components {
  mean: Float64Array
  /** Orthonormal. Each has its largest loading positive. */
  directions: [Float64Array, Float64Array]
  /** Each one's share of the total variance. */
  shares: [number, number]
}

const BASIS_SIZE = 40
const SQUARINGS = 24

function addMultiple(sum: Float64Array, factor: number, vector: Float64Array): void {
  for (let column = 0; column < sum.length; column++) sum[column] += factor * vector[column]
}

/** The unit vector along what `basis` leaves of `start`; or of a random vector, where it leaves nothing. */
function orthonormal(start: Float64Array, basis: Float64Array[], random: Random): Float64Array {
  for (let vector = start.slice(); ; vector = vector.map(() => random() - 0.5)) {
    const before = dot(vector, vector)
    // Twice, since the first pass leaves its own rounding errors behind.
    for (const known of [...basis, ...basis]) addMultiple(vector, -dot(vector, known), known)
    const left = dot(vector, vector)
    if (left > 1e-20 * before) return vector.map((value) => value / Math.sqrt(left))
  }
}

/** Squaring a positive semidefinite matrix again and again leaves only its leading eigenvector in its rows. */
function leadingDirection(symmetric: Float64Array[]): Float64Array {
  let power = symmetric
  for (let round = 0; round < SQUARINGS; round++) {
    const largest = Math.max(...power.map((row, at) => Math.abs(row[at]))) || 1
    const scaled = power.map((row) => row.map((value) => value / largest))
    power = scaled.map((row) => row.map((_, at) => dot(row, scaled[at])))
  }
  return power.reduce((longest, row) => (dot(row, row) > dot(longest, longest) ? row : longest))
}

/** Of the listed rows of a matrix that has at least two columns. */
export async function principalComponents(matrix: Matrix, listed: number[], work: Work): Promise<Components> {
  const zeros = (): Float64Array => new Float64Array(widthOf(matrix))
  const mean = zeros()
  for (const row of listed) addRow(matrix, row, 1 / listed.length, mean)
  const distanceOf = distancesFrom(matrix, mean)
  const total = listed.reduce((sum, row) => sum + distanceOf(row), 0)
  // Dense columns are centred now, which keeps their digits. Sparse ones would fill up, and are centred in each product.
  const { columns } = matrix
  const centred = { ...matrix, values: matrix.values.map((value, cell) => value - mean[cell % columns]) }
  const sparseMean = mean.slice().fill(0, 0, columns)

  const random = seededRandom(0, 'components')
  const [basis, images]: Float64Array[][] = [[], []]
  for (let step = 0; step < Math.min(BASIS_SIZE, mean.length); step++) {
    work.report({ message: 'Finding the principal components', fraction: step / BASIS_SIZE })
    await work.checkpoint()
    basis.push(orthonormal(images[step - 2] ?? zeros(), basis, random))
    images.push(zeros())
    const centre = dot(sparseMean, basis[step])
    for (const row of listed) addRow(centred, row, rowDot(centred, row, basis[step]) - centre, images[step])
  }

  const small = basis.map((vector) => Float64Array.from(images, (image) => dot(vector, image)))
  const found: Float64Array[] = []
  const [first, second] = [0, 1].map(() => {
    const weights = orthonormal(leadingDirection(small), found, random)
    const variance = dot(
      weights,
      Float64Array.from(small, (row) => dot(row, weights))
    )
    found.push(weights)
    small.forEach((row, at) => addMultiple(row, -variance * weights[at], weights))
    const direction = zeros()
    basis.forEach((vector, at) => addMultiple(direction, weights[at], vector))
    const heaviest = direction.reduce((most, value) =>
      Math.abs(value) > Math.abs(most) + 1e-6 ? value : most
    )
    return {
      direction: direction.map((value) => Math.sign(heaviest) * value),
      share: total > 0 ? Math.max(0, variance / total) : 0
    }
  })
  return { mean, directions: [first.direction, second.direction], shares: [first.share, second.share] }
}

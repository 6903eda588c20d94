/*
 * Finds the first two principal components by the block Lanczos method. The covariance matrix C is never formed, only
 * multiplied by vectors. The products build a small orthonormal basis Q, whose span approximates the leading
 * eigenvectors of C. These are then recovered from the eigenvectors of QᵀCQ. The result is exact if there are at most
 * BASIS_SIZE columns.
 */
import { addRow, squaredDistancesFrom, type Matrix, rowDot, widthOf } from '../numeric/matrix'
import { type Random, seededRandom } from '../numeric/random'
import { dot } from '../svm/linear'
import type { Work } from '../work'

export interface Components {
  mean: Float64Array
  /** The directions are orthonormal, and the largest loading of each is positive. */
  directions: [Float64Array, Float64Array]
  /** Each component's share of the total variance. */
  shares: [number, number]
}

const BASIS_SIZE = 40
const SQUARINGS = 24

function addMultiple(sum: Float64Array, factor: number, vector: Float64Array): void {
  for (let column = 0; column < sum.length; column++) sum[column] += factor * vector[column]
}

/**
 * Returns the unit vector along the part of `start` that is orthogonal to `basis`. If that part is zero, starts again
 * from a random vector.
 */
function orthonormalise(start: Float64Array, basis: Float64Array[], random: Random): Float64Array {
  let vector = start.slice()
  for (;;) {
    const squareBefore = dot(vector, vector)
    // Gram–Schmidt runs twice, since the first pass leaves its own rounding errors behind.
    for (const basisVector of [...basis, ...basis])
      addMultiple(vector, -dot(vector, basisVector), basisVector)
    const squareAfter = dot(vector, vector)
    if (squareAfter > 1e-20 * squareBefore) return vector.map((value) => value / Math.sqrt(squareAfter))
    vector = vector.map(() => random() - 0.5)
  }
}

/**
 * Finds the leading eigenvector of a positive semidefinite matrix. After repeated squaring, every row is a multiple of
 * that eigenvector.
 */
function leadingEigenvector(symmetric: Float64Array[]): Float64Array {
  let power = symmetric
  for (let round = 0; round < SQUARINGS; round++) {
    const largestDiagonal = Math.max(...power.map((row, at) => Math.abs(row[at]))) || 1
    const scaled = power.map((row) => row.map((value) => value / largestDiagonal))
    power = scaled.map((row) => row.map((_, at) => dot(row, scaled[at])))
  }
  return power.reduce((longest, row) => (dot(row, row) > dot(longest, longest) ? row : longest))
}

/** Finds the two leading eigenvectors of a small symmetric matrix. Deflation overwrites the matrix. */
function twoLeadingEigenpairs(
  symmetric: Float64Array[],
  random: Random
): { vector: Float64Array; value: number }[] {
  const pairs: { vector: Float64Array; value: number }[] = []
  while (pairs.length < 2) {
    const earlierVectors = pairs.map((pair) => pair.vector)
    const vector = orthonormalise(leadingEigenvector(symmetric), earlierVectors, random)
    const product = Float64Array.from(symmetric, (row) => dot(row, vector))
    const value = dot(vector, product)
    pairs.push({ vector, value })
    symmetric.forEach((row, at) => addMultiple(row, -value * vector[at], vector))
  }
  return pairs
}

/**
 * Fixes an eigenvector's arbitrary sign. If the largest loadings differ only by rounding error, the first one decides.
 */
function withLargestLoadingPositive(direction: Float64Array): Float64Array {
  const largest = direction.reduce((best, value) => (Math.abs(value) > Math.abs(best) + 1e-6 ? value : best))
  return direction.map((value) => Math.sign(largest) * value)
}

/** Finds the components of some rows of a matrix, which must have at least two columns. */
export async function principalComponents(matrix: Matrix, rows: number[], work: Work): Promise<Components> {
  const zeros = (): Float64Array => new Float64Array(widthOf(matrix))
  const mean = zeros()
  for (const row of rows) addRow(matrix, row, 1 / rows.length, mean)
  const squaredDistanceOf = squaredDistancesFrom(matrix, mean)
  const totalSquares = rows.reduce((sum, row) => sum + squaredDistanceOf(row), 0)
  // Dense columns are centred now, to preserve precision. Centring would make sparse columns dense, so they are
  // centred in each product instead.
  const { columns } = matrix
  const centred = { ...matrix, values: matrix.values.map((value, cell) => value - mean[cell % columns]) }
  const sparseMean = mean.slice().fill(0, 0, columns)

  // `basis` is Q, and `products` is CQ. Each vector comes from the product two steps back, which makes blocks of two.
  const random = seededRandom(0, 'components')
  const basis: Float64Array[] = []
  const products: Float64Array[] = []
  for (let step = 0; step < Math.min(BASIS_SIZE, mean.length); step++) {
    work.report({ message: 'Finding the principal components', fraction: step / BASIS_SIZE })
    await work.checkpoint()
    const vector = orthonormalise(products[step - 2] ?? zeros(), basis, random)
    const product = zeros()
    const centre = dot(sparseMean, vector)
    for (const row of rows) addRow(centred, row, rowDot(centred, row, vector) - centre, product)
    basis.push(vector)
    products.push(product)
  }

  const projectedCovariance = basis.map((vector) =>
    Float64Array.from(products, (product) => dot(vector, product))
  )
  const [first, second] = twoLeadingEigenpairs(projectedCovariance, random).map(({ vector, value }) => {
    const direction = zeros()
    basis.forEach((basisVector, at) => addMultiple(direction, vector[at], basisVector))
    const share = totalSquares > 0 ? Math.max(0, value / totalSquares) : 0
    return { direction: withLargestLoadingPositive(direction), share }
  })
  return { mean, directions: [first.direction, second.direction], shares: [first.share, second.share] }
}

// The additive terms of a learnt kernel, summed over the support vectors into one piecewise-linear curve for each
// prepared column. With u and v measured from the column's centre, and for u > 0, the curve is
//
//     linear × u × Σ β v  +  curves × (Σ β v over 0 < v ≤ u,  plus  u × Σ β over v > u)
//
// and the same in mirror image for u < 0. Running sums over the sorted v give it in logarithmic time.
import { tabulate } from '../numeric/arrays'
import type { Matrix } from '../numeric/matrix'
import type { LearntKernel } from '../svm/learnt-kernel'
import { allRows } from '../table/table'

/** The vectors on one side of a column's centre, the nearest first, and their distances from it. */
interface Side {
  vectors: Int32Array
  distances: Float64Array
}

/** Entry k sums the first k vectors of a side. */
interface RunningSums {
  coefficients: Float64Array
  moments: Float64Array
}

export class LearntCurves {
  private readonly sides: [below: Side, above: Side][]

  constructor(
    private readonly kernel: LearntKernel,
    { rows, columns, values }: Matrix
  ) {
    this.sides = kernel.centre.map((centre, column) => {
      const offsets = tabulate(rows, (row) => values[row * columns + column] - centre)
      return [sideOf(offsets.map((offset) => -offset)), sideOf(offsets)]
    })
  }

  /** Returns the curves of the function that has these coefficients, one for each vector. */
  forCoefficients(coefficients: Float64Array): (column: number, cell: number) => number {
    const { centre, linear, curves } = this.kernel
    const allSums = this.sides.map((sides) => sides.map((side) => runningSums(side, coefficients)))
    return (column, cell) => {
      const offset = cell - centre[column]
      const [below, above] = allSums[column]
      const slope = linear[column] * (lastOf(above.moments) - lastOf(below.moments))
      const side = offset > 0 ? 1 : 0
      const sums = allSums[column][side]
      const passed = countUpTo(this.sides[column][side].distances, Math.abs(offset))
      const ahead = lastOf(sums.coefficients) - sums.coefficients[passed]
      return slope * offset + curves[column] * (sums.moments[passed] + Math.abs(offset) * ahead)
    }
  }
}

const lastOf = (values: Float64Array): number => values[values.length - 1]

function sideOf(offsets: Float64Array): Side {
  const vectors = allRows(offsets.length)
    .filter((vector) => offsets[vector] > 0)
    .sort((a, b) => offsets[a] - offsets[b])
  return { vectors, distances: Float64Array.from(vectors, (vector) => offsets[vector]) }
}

function runningSums({ vectors, distances }: Side, byVector: Float64Array): RunningSums {
  const coefficients = new Float64Array(vectors.length + 1)
  const moments = new Float64Array(vectors.length + 1)
  for (let at = 0; at < vectors.length; at++) {
    coefficients[at + 1] = coefficients[at] + byVector[vectors[at]]
    moments[at + 1] = moments[at] + byVector[vectors[at]] * distances[at]
  }
  return { coefficients, moments }
}

/** Counts the sorted values that are at most `limit`, by bisection. */
function countUpTo(sorted: Float64Array, limit: number): number {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >> 1
    if (sorted[middle] <= limit) low = middle + 1
    else high = middle
  }
  return low
}

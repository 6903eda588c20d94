// Splits a learnt kernel's Manhattan term among the columns. Its distance is a sum over the columns. So the path from
// the typical row is taken through those distances, and not through the cells, and its integral has a closed form: each
// column gets the same share of a kernel value's change as it has of the distance's change.
import { type Matrix, matrixRow } from '../numeric/matrix'
import type { RadialTerm } from '../svm/learnt-kernel'
import type { TypicalRow } from './typical-row'

/** The square of the mean absolute deviation of a normal distribution, as a share of its variance. */
const NORMAL_DEVIATION_SQUARE = 2 / Math.PI

export class ManhattanParts {
  /** For each vector and column, the weighted distance that is expected from a training row. */
  private readonly typicalDistances: Matrix
  /** For each vector, the sum of those. */
  private readonly typicalTotals: Float64Array

  constructor(
    private readonly term: RadialTerm,
    private readonly vectors: Matrix,
    { means, variances }: TypicalRow
  ) {
    // The mean of a 0/1 column gives its expected distance exactly, so it needs no allowance for spread.
    const spreads = variances.map((variance) => NORMAL_DEVIATION_SQUARE * variance)
    for (const { start, width } of vectors.oneHotBlocks) spreads.fill(0, start, start + width)
    const values = vectors.values.map((cell, at) => {
      const column = at % vectors.columns
      return term.weights[column] * Math.sqrt((cell - means[column]) ** 2 + spreads[column])
    })
    this.typicalDistances = { ...vectors, values }
    this.typicalTotals = new Float64Array(vectors.rows)
    values.forEach((distance, at) => (this.typicalTotals[Math.floor(at / vectors.columns)] += distance))
  }

  typicalScore(coefficients: Float64Array): number {
    const sum = this.typicalTotals.reduce(
      (total, distance, at) => total + coefficients[at] * Math.exp(-distance),
      0
    )
    return this.term.height * sum
  }

  /** Returns a part for each column. They add up to the term's score for `cells`, minus its typical score. */
  partsOf(cells: Float64Array, coefficients: Float64Array): number[] {
    const { height, weights } = this.term
    const parts = new Float64Array(cells.length)
    const changes = new Float64Array(cells.length)
    for (let vector = 0; vector < coefficients.length; vector++) {
      if (coefficients[vector] === 0) continue
      const vectorCells = matrixRow(this.vectors, vector)
      const typical = matrixRow(this.typicalDistances, vector)
      let change = 0
      for (let column = 0; column < cells.length; column++) {
        changes[column] = weights[column] * Math.abs(cells[column] - vectorCells[column]) - typical[column]
        change += changes[column]
      }
      const factor = height * coefficients[vector] * meanSlope(this.typicalTotals[vector], change)
      for (let column = 0; column < cells.length; column++) parts[column] += factor * changes[column]
    }
    return [...parts]
  }
}

/** Returns the mean slope of exp(−d), from d = `start` to d = `start` + `change`. */
function meanSlope(start: number, change: number): number {
  const length = Math.abs(change)
  const highest = Math.exp(-Math.min(start, start + change))
  return length > 0 ? (highest * Math.expm1(-length)) / length : -highest
}

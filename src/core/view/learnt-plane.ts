import { matrixRow } from '../numeric/matrix'
import { additiveValue, type LearntKernel } from '../svm/learnt-kernel'
import type { ScoringModel } from '../svm/svm'

export type LearntModel = ScoringModel & { kernel: LearntKernel }

/**
 * Restricts a model to the points that differ from `origin` only in some columns. The result has those columns and
 * three more, in which such a point is 0. They hold each vector's distance in all the other columns, for each radial
 * term. The other columns' additive terms are constant, and move into the biases.
 */
export function alongColumns(
  { kernel, vectors, machines }: LearntModel,
  origin: Float64Array,
  keptColumns: number[]
): LearntModel {
  const { smooth, rough, manhattan } = kernel
  const kept = new Set(keptColumns)
  const otherColumns = [...origin.keys()].filter((column) => !kept.has(column))
  const columns = keptColumns.length + 3
  const values = new Float64Array(vectors.rows * columns)
  const constants = new Float64Array(vectors.rows)
  for (let vector = 0; vector < vectors.rows; vector++) {
    const z = matrixRow(vectors, vector)
    let smoothSquare = 0
    let roughSquare = 0
    let manhattanDistance = 0
    for (const column of otherColumns) {
      const square = (z[column] - origin[column]) ** 2
      smoothSquare += smooth.weights[column] * square
      roughSquare += rough.weights[column] * square
      manhattanDistance += manhattan.weights[column] * Math.abs(z[column] - origin[column])
      constants[vector] += additiveValue(kernel, column, origin[column], z[column])
    }
    const cells = keptColumns.map((column) => z[column])
    values.set(
      [...cells, Math.sqrt(smoothSquare), Math.sqrt(roughSquare), manhattanDistance],
      vector * columns
    )
  }

  const restrict = (list: number[], added = [0, 0, 0]): number[] => [
    ...keptColumns.map((column) => list[column]),
    ...added
  ]
  return {
    kernel: {
      kind: 'learnt',
      smooth: { height: smooth.height, weights: restrict(smooth.weights, [1, 0, 0]) },
      rough: { height: rough.height, weights: restrict(rough.weights, [0, 1, 0]) },
      manhattan: { height: manhattan.height, weights: restrict(manhattan.weights, [0, 0, 1]) },
      linear: restrict(kernel.linear),
      curves: restrict(kernel.curves),
      centre: restrict(kernel.centre)
    },
    vectors: { rows: vectors.rows, columns, values, oneHotBlocks: [] },
    machines: machines.map((machine) => ({
      ...machine,
      bias: machine.coefficients.reduce(
        (sum, beta, at) => sum + beta * constants[machine.vectors[at]],
        machine.bias
      )
    }))
  }
}

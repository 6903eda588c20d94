// Scorers for linear models on sparse columns, such as the words of a text.
import { type Matrix, matrixRow, widthOf } from '../../numeric/matrix'
import { addSparseRow, type SparseColumns, transposeSparse } from '../../numeric/sparse'
import { dot, machineWeights, scoreByWeights } from '../linear'
import type { ScoringModel } from '../svm'
import type { Heap } from './heap'
import type { Address } from './module'
import { panelRows, Space } from './space'

/** The limit on machines × columns up to which every θ is stored as a dense vector. */
const maxWeights = 2 ** 22

export interface RowScorer {
  /** Writes the score of (row, machine) at `row * machines + machine`. */
  score(matrix: Matrix, scores: Float64Array): void
}

/** Tells whether a linear model on sparse columns is scored from each machine's whole θ. */
export const keepsWeights = ({ machines, vectors }: ScoringModel): boolean =>
  machines.length === 1 || machines.length * widthOf(vectors) <= maxWeights

/** Makes the scorer for a linear model whose vectors have these sparse columns. */
export function sparseLinearScorer(heap: Heap, svm: ScoringModel, sparse: SparseColumns): RowScorer {
  if (!keepsWeights(svm))
    return svm.machines[0].sparseWeights ? columnwiseScorer(svm) : new PairsScorer(heap, svm, sparse)
  const machines = svm.machines.map((machine) => ({ ...machine, weights: machineWeights(svm, machine) }))
  return { score: (matrix, scores) => scoreByWeights(machines, matrix, scores) }
}

/**
 * Makes a scorer for `sparseWeights` that are too large to store as dense vectors. Each of a row's columns
 * adds to the scores of the machines that have a weight for it.
 */
function columnwiseScorer({ machines, vectors }: ScoringModel): RowScorer {
  const weights = machines.flatMap(({ sparseWeights }) => sparseWeights ?? [])
  // The weights are transposed, so that the entries of column c run from starts[c] up to starts[c + 1].
  const starts = new Int32Array(widthOf(vectors) + 1)
  for (const { indexes } of weights) for (const column of indexes) starts[column + 1]++
  for (let column = 1; column < starts.length; column++) starts[column] += starts[column - 1]
  const entryMachines = new Int32Array(starts[starts.length - 1])
  const values = new Float64Array(entryMachines.length)
  const nextEntries = starts.slice()
  weights.forEach((theta, machine) => {
    theta.indexes.forEach((column, at) => {
      entryMachines[nextEntries[column]] = machine
      values[nextEntries[column]++] = theta.values[at]
    })
  })
  const biases = machines.map(({ bias }) => bias)
  const addColumn = (column: number, cell: number, rowScores: Float64Array): void => {
    for (let at = starts[column]; at < starts[column + 1]; at++)
      rowScores[entryMachines[at]] += cell * values[at]
  }
  return {
    score(matrix, scores) {
      const { sparse, columns } = matrix
      for (let row = 0; row < matrix.rows; row++) {
        const rowScores = scores.subarray(row * machines.length)
        rowScores.set(biases)
        matrixRow(matrix, row).forEach((cell, column) => addColumn(column, cell, rowScores))
        if (!sparse) continue
        for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++)
          addColumn(columns + sparse.indexes[at], sparse.values[at], rowScores)
      }
    }
  }
}

/** The `count` vectors of one machine that belong to one of its two classes. The addresses are in the heap. */
interface MachineSide {
  label: number
  /** A list of the addresses of the vectors' dot products. */
  rows: Address
  coefficients: Address
  count: number
  /** The machine's scores are added up here. */
  sums: Address
}

/**
 * Scores a linear model from its support vectors. With thousands of pairs of classes, a dense θ for each pair
 * would not fit in memory. The pairs share their vectors, so a row's dot product with each vector is computed
 * once, using an index from each column to the vectors that have it.
 */
class PairsScorer implements RowScorer {
  private readonly space: Space
  private readonly byColumn: SparseColumns
  /** Each vector's dot products with the rows of one panel. */
  private readonly products: Float64Array
  private readonly rowProducts: Float64Array
  /** Each machine's sums for the rows of one panel. */
  private readonly sums: Float64Array
  /** Sorted by class, so that one class's products stay in the first-level cache while they are needed. */
  private readonly sides: MachineSide[]

  constructor(
    private readonly heap: Heap,
    private readonly svm: ScoringModel,
    sparse: SparseColumns
  ) {
    const { kernel, vectors, machines } = svm
    this.space = new Space(heap, vectors, {
      kernel,
      precision: 'double',
      origin: new Float64Array(vectors.columns)
    })
    this.byColumn = transposeSparse(sparse)
    this.products = heap.numbers(vectors.rows * panelRows)
    this.rowProducts = new Float64Array(vectors.rows)
    this.sums = heap.numbers(machines.length * panelRows)
    const sides = machines.flatMap((machine, index) =>
      [-1, 1].map((sign, side) => {
        const rows = heap.words(machine.vectors.length)
        const coefficients = heap.numbers(machine.vectors.length)
        let count = 0
        for (let at = 0; at < rows.length; at++) {
          if (sign * machine.coefficients[at] <= 0) continue
          rows[count] = this.products.byteOffset + 8 * panelRows * machine.vectors[at]
          coefficients[count++] = machine.coefficients[at]
        }
        const sums = this.sums.byteOffset + 8 * panelRows * index
        return {
          label: machine.pair?.[side] ?? 0,
          rows: rows.byteOffset,
          coefficients: coefficients.byteOffset,
          count,
          sums
        }
      })
    )
    this.sides = sides.sort((first, second) => first.label - second.label)
  }

  score(matrix: Matrix, scores: Float64Array): void {
    const { space, sums, sides } = this
    const { machines } = this.svm
    const { addKernelRows } = this.heap.routines
    for (let first = 0; first < matrix.rows; first += panelRows) {
      const count = Math.min(panelRows, matrix.rows - first)
      for (let lane = 0; lane < count; lane++) this.multiplyByVectors(matrix, first + lane, lane)
      sums.fill(0)
      for (const side of sides)
        addKernelRows(space.address, side.rows, side.coefficients, side.count, 0, 1, side.sums)
      machines.forEach(({ bias }, machine) => {
        for (let lane = 0; lane < count; lane++)
          scores[(first + lane) * machines.length + machine] = bias + sums[machine * panelRows + lane]
      })
    }
  }

  /** Writes one row's dot product with every vector into one lane of `products`. */
  private multiplyByVectors(matrix: Matrix, row: number, lane: number): void {
    const { products, rowProducts, byColumn } = this
    const { vectors } = this.svm
    const { sparse, columns } = matrix
    const dense = matrixRow(matrix, row)
    rowProducts.fill(0)
    if (columns > 0) {
      for (let vector = 0; vector < vectors.rows; vector++)
        rowProducts[vector] = dot(dense, matrixRow(vectors, vector))
    }
    if (sparse) {
      for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++)
        addSparseRow(byColumn, sparse.indexes[at], sparse.values[at], rowProducts, 0)
    }
    for (let vector = 0; vector < vectors.rows; vector++)
      products[vector * panelRows + lane] = rowProducts[vector]
  }
}

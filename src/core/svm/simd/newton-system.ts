import { type CentredRows, writeCentredRows } from '../linear'
import type { Resumable } from '../steps'
import { diagonalJitter, factorInPlace } from './cholesky'
import type { Heap } from './heap'

/** The number of rows that are added to a Gram matrix at a time. */
const rowsPerChunk = 96
/** The work between two yields, in multiply-adds. */
const costBetweenYields = 2e7
/** A narrower Gram matrix is not worth sharing among threads. */
const minParallelWidth = 96

/**
 * The rows of a linear problem in the heap, each ending in a 1 for θ₀, and the Hessian I + Σ wᵢ xᵢ xᵢᵀ over the active
 * ones. θ₀ has no 1 on the diagonal, because it is not penalised.
 */
export class NewtonSystem {
  /** The length of every vector: the number of unknowns rounded up to whole register tiles. */
  readonly width: number
  private readonly count: number
  private readonly columns: number
  private readonly rows: Float64Array
  /** Each row's weight wᵢ, which applies while the row is active. */
  private readonly weights: Float64Array
  /** 1 for each row that is included in the Hessian. */
  private readonly isInHessian: Uint8Array
  /** Σ wᵢ xᵢ xᵢᵀ over the rows that have become active, and the same sum over the rows that have become inactive. */
  private readonly addedGram: Float64Array
  private readonly removedGram: Float64Array
  private removedCount = 0
  private readonly factor: Float64Array
  /** The remaining arrays are buffers for the arguments and results of the vector code. */
  private readonly vector: Float64Array
  private readonly byRow: Float64Array
  private readonly rowIndexes: Uint32Array
  private readonly chunk: Float64Array

  constructor(
    private readonly heap: Heap,
    private readonly data: CentredRows,
    weights: Float64Array
  ) {
    this.count = data.rows.length
    this.columns = data.matrix.columns
    this.width = 4 * Math.ceil((this.columns + 1) / 4)
    const { count, width } = this
    this.rows = heap.numbers(count * width)
    this.weights = heap.numbers(count)
    this.weights.set(weights)
    this.isInHessian = new Uint8Array(count)
    this.addedGram = heap.numbers(width * width)
    this.removedGram = heap.numbers(width * width)
    this.factor = heap.numbers(width * width)
    this.vector = heap.numbers(width)
    this.byRow = heap.numbers(count)
    this.rowIndexes = heap.words(count)
    this.chunk = heap.numbers(rowsPerChunk * width)
  }

  /** Copies the rows into the heap. Returns each column's largest |x − origin|. */
  load(): Resumable<Float64Array> {
    const { rows, width, columns } = this
    for (let row = 0; row < this.count; row++) rows[row * width + columns] = 1
    return writeCentredRows(this.data, rows, width)
  }

  /** Writes each row's product with a vector into `products`. */
  *multiply(vector: Float64Array, products: Float64Array): Resumable<void> {
    this.vector.set(vector)
    yield* this.pass('multiplyRows', this.vector, this.byRow)
    products.set(this.byRow)
  }

  /** Returns Σ βᵢ xᵢ. */
  *sumWeightedRows(beta: Float64Array): Resumable<Float64Array> {
    this.byRow.set(beta)
    this.vector.fill(0)
    yield* this.pass('addWeightedRows', this.byRow, this.vector)
    return this.vector.slice()
  }

  /**
   * Factors the Hessian of the rows that are marked with 1. Only the rows that have changed are summed.
   * Subtracting rows loses precision, so the sum is recomputed once the removed rows outnumber the active
   * rows, or if `fromScratch` is set.
   */
  *setActive(active: Uint8Array, fromScratch: boolean): Resumable<void> {
    const { isInHessian } = this
    let activeCount = 0
    for (let row = 0; row < active.length; row++) {
      activeCount += active[row]
      if (isInHessian[row] > active[row]) this.removedCount++
    }
    const restarts = fromScratch || this.removedCount > activeCount
    if (restarts) {
      isInHessian.fill(0)
      this.addedGram.fill(0)
      this.removedGram.fill(0)
      this.removedCount = 0
    }
    const addedRows = yield* this.addDifference(this.addedGram, active, isInHessian)
    const removedRows = yield* this.addDifference(this.removedGram, isInHessian, active)
    isInHessian.set(active)
    if (restarts || addedRows + removedRows > 0) yield* this.factorHessian()
  }

  /** Returns the inverse of the Hessian times a vector. */
  solve(vector: Float64Array): Float64Array {
    this.vector.set(vector)
    this.heap.routines.solveFactored(
      this.factor.byteOffset,
      this.width,
      this.columns + 1,
      this.vector.byteOffset
    )
    return this.vector.slice()
  }

  private *pass(
    routine: 'multiplyRows' | 'addWeightedRows',
    input: Float64Array,
    output: Float64Array
  ): Resumable<void> {
    const { rows, width, count } = this
    const rowsPerRun = Math.ceil(costBetweenYields / width)
    for (let from = 0; from < count; from += rowsPerRun) {
      const to = Math.min(count, from + rowsPerRun)
      this.heap.routines[routine](rows.byteOffset, width, from, to, input.byteOffset, output.byteOffset)
      yield
    }
  }

  /** Adds to a Gram matrix the rows that are marked in `included` and not in `excluded`. Returns how many. */
  private *addDifference(
    matrix: Float64Array,
    included: Uint8Array,
    excluded: Uint8Array
  ): Resumable<number> {
    const { heap, rows, width, rowIndexes, weights, chunk } = this
    const { gatherScaledRows, addGram, createGram, addGramInParallel } = heap.routines
    let total = 0
    for (let row = 0; row < included.length; row++)
      if (included[row] > excluded[row]) rowIndexes[total++] = row
    const top = heap.top
    const gram = createGram(matrix.byteOffset, width, chunk.byteOffset)
    const chunksPerRun = Math.ceil(costBetweenYields / (rowsPerChunk * width ** 2))
    for (let first = 0; first < total; first += rowsPerChunk) {
      const count = Math.min(rowsPerChunk, total - first)
      // oxfmt-ignore
      gatherScaledRows(rows.byteOffset, width, rowIndexes.byteOffset + 4 * first, count, weights.byteOffset, chunk.byteOffset)
      if (width >= minParallelWidth) addGramInParallel(gram, count)
      else addGram(matrix.byteOffset, chunk.byteOffset, count, width)
      if ((first / rowsPerChunk) % chunksPerRun === 0) yield
    }
    heap.top = top
    return total
  }

  /** Factors I + added − removed, with its diagonal raised a little against rounding. */
  private *factorHessian(): Resumable<void> {
    const { factor, addedGram, removedGram, width, columns } = this
    for (let at = 0; at < factor.length; at++) factor[at] = addedGram[at] - removedGram[at]
    for (let column = 0; column < columns; column++) factor[column * (width + 1)] += 1
    for (let at = 0; at < factor.length; at += width + 1) factor[at] += diagonalJitter * addedGram[at]
    yield* factorInPlace(this.heap, factor, { width, size: columns + 1 }, costBetweenYields)
  }
}

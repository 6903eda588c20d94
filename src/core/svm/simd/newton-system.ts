import { type CentredRows, writeCentredRows } from '../linear'
import type { Resumable } from '../steps'
import { jitter } from './cholesky'
import type { Heap } from './heap'

/** The rows that are added to a Gram matrix at a time. */
const chunkRows = 96
/** Multiply-adds between two yields. */
const runCost = 2e7
/** A narrower Gram matrix is not worth sharing among threads. */
const leastSharedWidth = 96

/**
 * The rows of a linear problem in the heap, each ending in a 1 for θ₀, and the Hessian I + Σ wᵢ xᵢ xᵢᵀ over the active
 * ones. θ₀ has no 1 on the diagonal, because it is not penalised.
 */
export class NewtonSystem {
  /** The unknowns, rounded up to whole register tiles. Every vector has this length. */
  readonly width: number
  private readonly count: number
  private readonly columns: number
  private readonly rows: Float64Array
  /** Each row's wᵢ while it is active. */
  private readonly weights: Float64Array
  /** Which rows the Hessian holds. */
  private readonly held: Uint8Array
  /** Σ wᵢ xᵢ xᵢᵀ over the rows that have become active, and over those that have ceased to be. */
  private readonly entered: Float64Array
  private readonly left: Float64Array
  private leftCount = 0
  private readonly factor: Float64Array
  /** Room for the arguments and results of the vector code. */
  private readonly vector: Float64Array
  private readonly byRow: Float64Array
  private readonly listed: Uint32Array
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
    this.held = new Uint8Array(count)
    this.entered = heap.numbers(width * width)
    this.left = heap.numbers(width * width)
    this.factor = heap.numbers(width * width)
    this.vector = heap.numbers(width)
    this.byRow = heap.numbers(count)
    this.listed = heap.words(count)
    this.chunk = heap.numbers(chunkRows * width)
  }

  /** Copies the rows into the heap. Returns each column's furthest value from the origin. */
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
  *combine(beta: Float64Array): Resumable<Float64Array> {
    this.byRow.set(beta)
    this.vector.fill(0)
    yield* this.pass('addWeightedRows', this.byRow, this.vector)
    return this.vector.slice()
  }

  /**
   * Factors the Hessian of the rows that are marked with 1. Only the rows that have changed are summed. Taking rows
   * away loses digits, so the sum starts again once more rows have left than are active, or if `afresh` asks for it.
   */
  *setActive(active: Uint8Array, afresh: boolean): Resumable<void> {
    const { held } = this
    let activeCount = 0
    for (let row = 0; row < active.length; row++) {
      activeCount += active[row]
      if (held[row] > active[row]) this.leftCount++
    }
    const restarts = afresh || this.leftCount > activeCount
    if (restarts) {
      held.fill(0)
      this.entered.fill(0)
      this.left.fill(0)
      this.leftCount = 0
    }
    const entering = yield* this.addDifference(this.entered, active, held)
    const leaving = yield* this.addDifference(this.left, held, active)
    held.set(active)
    if (restarts || entering + leaving > 0) yield* this.factorHessian()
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
    const run = Math.ceil(runCost / width)
    for (let from = 0; from < count; from += run) {
      const to = Math.min(count, from + run)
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
    const { heap, rows, width, listed, weights, chunk } = this
    const { gatherScaledRows, addGram, createGram, shareGram } = heap.routines
    let total = 0
    for (let row = 0; row < included.length; row++) if (included[row] > excluded[row]) listed[total++] = row
    const top = heap.top
    const gram = createGram(matrix.byteOffset, width, chunk.byteOffset)
    const chunksPerRun = Math.ceil(runCost / (chunkRows * width ** 2))
    for (let first = 0; first < total; first += chunkRows) {
      const count = Math.min(chunkRows, total - first)
      // prettier-ignore
      gatherScaledRows(rows.byteOffset, width, listed.byteOffset + 4 * first, count, weights.byteOffset, chunk.byteOffset)
      if (width >= leastSharedWidth) shareGram(gram, count)
      else addGram(matrix.byteOffset, chunk.byteOffset, count, width)
      if ((first / chunkRows) % chunksPerRun === 0) yield
    }
    heap.top = top
    return total
  }

  private *factorHessian(): Resumable<void> {
    const { factor, entered, left, width, columns } = this
    for (let at = 0; at < factor.length; at++) factor[at] = entered[at] - left[at]
    for (let column = 0; column < columns; column++) factor[column * (width + 1)] += 1
    for (let at = 0; at < factor.length; at += width + 1) factor[at] += jitter * entered[at]
    const run = Math.ceil(runCost / width ** 2)
    for (let from = 0; from <= columns; from += run) {
      this.heap.routines.factorRows(factor.byteOffset, width, from, Math.min(from + run, columns + 1))
      yield
    }
  }
}

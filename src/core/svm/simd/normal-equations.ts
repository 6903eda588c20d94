import type { Resumable } from '../steps'
import { factorInPlace } from './cholesky'
import type { Heap } from './heap'
import type { Address } from './module'

/** The positions of a `Constraint`'s fields in assembly/interior.ts. Its three steps follow them. */
export const constraintFields = {
  sign: 0,
  threshold: 1,
  lambda: 2,
  room: 3,
  surplus: 4,
  slack: 5,
  margin: 6
} as const
export const constraintLength = 10

/**
 * The totals of one pass over the rows. In assembly/interior.ts, `Sums` describes the scalars, and each pass
 * function describes its two vectors.
 */
export interface Sums {
  /** The coefficients of a polynomial in the step's length. */
  complementarity: { constant: number; linear: number; quadratic: number }
  loss: number
  dualLinear: number
  inverseStepLimit: number
  largestLambda: number
  shortfall: number
  firstVector: Float64Array
  secondVector: Float64Array
}

/** The values of `Loop` in assembly/parallel-loop.ts. */
const loopNumbers = { advance: 1, predict: 2, correct: 3 }

/**
 * The number of scalars at the start of a slot. From index `firstMaximum` on they are maxima, and the rest are
 * sums.
 */
const headLength = 8
const firstMaximum = 5
/** This must equal `SCRATCH_ROWS` in assembly/interior.ts. */
const scratchRows = 32
const maxSlots = 16
const minPieceRows = 256
/** An upper bound on the size of `System` in assembly/interior.ts. */
const systemBytes = 64
/** These costs are in multiply-adds. */
const costBetweenYields = 2e8
const rowOverhead = 300

/**
 * The rows of a linear problem in the heap, each ending in a 1 for θ₀, and the system
 * (I + Σ D x xᵀ) Δ = r over them. θ₀ has no 1 on the diagonal, because it is not penalised.
 */
export class NormalEquations {
  /** The number of unknowns, rounded up to whole register tiles. */
  readonly width: number
  readonly rows: Float64Array
  readonly constraints: Float64Array
  /** (θ, θ₀) and its step. */
  readonly point: Float64Array
  readonly direction: Float64Array
  private readonly settings: Float64Array
  private readonly gram: Float64Array
  private readonly slots: Float64Array[]
  private readonly pieces: number
  private readonly system: Address

  constructor(
    private readonly heap: Heap,
    count: number,
    readonly columnCount: number,
    readonly perRow: number
  ) {
    const width = 4 * Math.ceil((columnCount + 1) / 4)
    this.width = width
    this.rows = heap.numbers(count * width)
    this.constraints = heap.numbers(count * perRow * constraintLength)
    this.point = heap.numbers(width)
    this.direction = heap.numbers(width)
    this.settings = heap.numbers(2)
    this.gram = heap.numbers(width * width)
    const affordableRows = costBetweenYields / maxSlots / (width ** 2 / 2 + rowOverhead)
    const idealRows = Math.min(affordableRows, Math.max(minPieceRows, count / maxSlots))
    const pieceRows = scratchRows * Math.ceil(idealRows / scratchRows)
    this.pieces = Math.ceil(count / pieceRows)
    const slotCount = Math.min(this.pieces, maxSlots, Math.ceil(count / (2 * width)))
    // A slot holds its head, two vectors, a matrix and the scratch rows, in whole cache lines.
    const slotLength = 8 * Math.ceil((headLength + width * (2 + width + scratchRows)) / 8)
    this.slots = Array.from({ length: slotCount }, () => heap.numbers(slotLength))
    this.system = heap.allocate(systemBytes)
    heap.routines.initSystem(
      this.system,
      this.rows.byteOffset,
      count,
      width,
      this.constraints.byteOffset,
      perRow,
      pieceRows,
      this.slots[0].byteOffset,
      slotLength * 8,
      this.point.byteOffset,
      this.direction.byteOffset,
      this.settings.byteOffset
    )
  }

  /** Moves every variable by `length` times its step, and factors the system at the new point. */
  *advance(length: number): Resumable<Sums> {
    for (let at = 0; at < this.width; at++) this.point[at] += length * this.direction[at]
    this.settings[0] = length
    const sums = yield* this.pass('advance')
    this.gram.fill(0)
    for (const slot of this.slots)
      this.heap.routines.addAndClear(
        this.gram.byteOffset,
        slot.byteOffset + 8 * (headLength + 2 * this.width),
        this.gram.length
      )
    yield* this.factor()
    return sums
  }

  /** Solves for the predictor's step in (θ, θ₀), and sets every constraint's steps from it. */
  predict(rightSide: Float64Array): Resumable<Sums> {
    this.solve(rightSide)
    return this.pass('predict')
  }

  /** Does the same for the corrector, which aims at the complementarity `mu`. */
  correct(rightSide: Float64Array, mu: number): Resumable<Sums> {
    this.solve(rightSide)
    this.settings[1] = mu
    return this.pass('correct')
  }

  /** Factors the system of some rows alone, with the given D. */
  *factorFor(rows: number[], weights: number[]): Resumable<void> {
    const { width } = this
    const scratch = this.slots[0].subarray(headLength + width * (2 + width))
    this.gram.fill(0)
    for (let first = 0; first < rows.length; first += scratchRows) {
      const count = Math.min(scratchRows, rows.length - first)
      for (let row = 0; row < count; row++) {
        const from = rows[first + row] * width
        const root = Math.sqrt(weights[first + row])
        for (let at = 0; at < width; at++) scratch[row * width + at] = root * this.rows[from + at]
      }
      this.heap.routines.addGram(this.gram.byteOffset, scratch.byteOffset, count, width)
      yield
    }
    yield* this.factor()
  }

  /** Solves the factored system for a right-hand side, and leaves the solution in `direction`. */
  solve(rightSide: Float64Array): void {
    this.direction.set(rightSide)
    this.heap.routines.solveFactored(
      this.gram.byteOffset,
      this.width,
      this.columnCount + 1,
      this.direction.byteOffset
    )
  }

  row(index: number): Float64Array {
    return this.rows.subarray(index * this.width, (index + 1) * this.width)
  }

  private *factor(): Resumable<void> {
    const { gram, width, columnCount } = this
    for (let column = 0; column < columnCount; column++) gram[column * (width + 1)] += 1
    yield* factorInPlace(this.heap, gram, { width, size: columnCount + 1 }, costBetweenYields / 4)
  }

  /** Runs one pass over all rows, a piece in each slot at a time, and adds up the slots in a fixed order. */
  private *pass(routine: keyof typeof loopNumbers): Resumable<Sums> {
    const { slots, width } = this
    for (let piece = 0; piece < this.pieces; piece += slots.length) {
      this.heap.routines.startAtPiece(this.system, piece)
      this.heap.routines.runInParallel(
        loopNumbers[routine],
        this.system,
        Math.min(slots.length, this.pieces - piece)
      )
      yield
    }
    const total = new Float64Array(headLength + 2 * width)
    for (const slot of slots) {
      for (let at = 0; at < total.length; at++) {
        const isMaximum = at >= firstMaximum && at < headLength
        total[at] = isMaximum ? Math.max(total[at], slot[at]) : total[at] + slot[at]
      }
      slot.fill(0, 0, total.length)
    }
    const [constant, linear, quadratic, loss, dualLinear, inverseStepLimit, largestLambda, shortfall] = total
    return {
      complementarity: { constant, linear, quadratic },
      loss,
      dualLinear,
      inverseStepLimit,
      largestLambda,
      shortfall,
      firstVector: total.subarray(headLength, headLength + width),
      secondVector: total.subarray(headLength + width)
    }
  }
}

import type { Resumable } from '../steps'
import type { Heap } from './heap'
import type { Address } from './module'

/** The fields of one constraint, in the order of assembly/interior.ts. Its three steps follow them. */
export const constraintFields = {
  sign: 0,
  gain: 1,
  lambda: 2,
  room: 3,
  surplus: 4,
  shortfall: 5,
  margin: 6
} as const
export const constraintLength = 10

/** What a pass over the rows adds up: see assembly/interior.ts. */
export interface Sums {
  /** The coefficients of a polynomial in the step's length. */
  products: [number, number, number]
  loss: number
  gain: number
  blocking: number
  largestLambda: number
  worstShortfall: number
  first: Float64Array
  second: Float64Array
}

/** As assembly/parallel-loop.ts numbers them. */
const jobs = { advance: 1, predict: 2, correct: 3 }

const headLength = 8
const scratchRows = 32
const maxSlots = 16
/** In multiply-adds, between two yields. */
const waveCost = 2e8

/**
 * The rows of a linear problem in the heap, each ending in a 1 for θ₀, and the system
 * (I + Σ D x xᵀ) Δ = r over them. θ₀ has no 1 on the diagonal, because it is not penalised.
 */
export class NormalEquations {
  /** The unknowns, rounded up to whole register tiles. */
  readonly width: number
  readonly rows: Float64Array
  readonly constraints: Float64Array
  /** (θ, θ₀), and its step. */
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
    readonly columns: number,
    readonly perRow: number
  ) {
    const width = (this.width = 4 * Math.ceil((columns + 1) / 4))
    this.rows = heap.numbers(count * width)
    this.constraints = heap.numbers(count * perRow * constraintLength)
    this.point = heap.numbers(width)
    this.direction = heap.numbers(width)
    this.settings = heap.numbers(2)
    this.gram = heap.numbers(width * width)
    const affordable = waveCost / maxSlots / (width ** 2 / 2 + 300)
    const pieceRows =
      scratchRows * Math.ceil(Math.min(affordable, Math.max(256, count / maxSlots)) / scratchRows)
    this.pieces = Math.ceil(count / pieceRows)
    const slotCount = Math.min(this.pieces, maxSlots, Math.ceil(count / (2 * width)))
    const slotLength = 8 * Math.ceil((headLength + width * (2 + width + scratchRows)) / 8)
    this.slots = Array.from({ length: slotCount }, () => heap.numbers(slotLength))
    this.system = heap.allocate(64)
    heap.routines.describeSystem(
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
      this.heap.routines.drain(
        this.gram.byteOffset,
        slot.byteOffset + 8 * (headLength + 2 * this.width),
        this.gram.length
      )
    yield* this.factor()
    return sums
  }

  predict(rightSide: Float64Array): Resumable<Sums> {
    this.solve(rightSide)
    return this.pass('predict')
  }

  correct(rightSide: Float64Array, product: number): Resumable<Sums> {
    this.solve(rightSide)
    this.settings[1] = product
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

  /** The solution is left in `direction`. */
  solve(rightSide: Float64Array): void {
    this.direction.set(rightSide)
    this.heap.routines.solveFactored(
      this.gram.byteOffset,
      this.width,
      this.columns + 1,
      this.direction.byteOffset
    )
  }

  row(index: number): Float64Array {
    return this.rows.subarray(index * this.width, (index + 1) * this.width)
  }

  private *factor(): Resumable<void> {
    const { gram, width, columns } = this
    for (let column = 0; column < columns; column++) gram[column * (width + 1)] += 1
    const run = Math.ceil(waveCost / 4 / width ** 2)
    for (let from = 0; from <= columns; from += run) {
      this.heap.routines.factorRows(gram.byteOffset, width, from, Math.min(from + run, columns + 1))
      yield
    }
  }

  private *pass(routine: keyof typeof jobs): Resumable<Sums> {
    const { slots, width } = this
    for (let piece = 0; piece < this.pieces; piece += slots.length) {
      this.heap.routines.startAtPiece(this.system, piece)
      this.heap.routines.share(jobs[routine], this.system, Math.min(slots.length, this.pieces - piece))
      yield
    }
    const total = new Float64Array(headLength + 2 * width)
    for (const slot of slots) {
      for (let at = 0; at < total.length; at++)
        total[at] = at >= 5 && at < headLength ? Math.max(total[at], slot[at]) : total[at] + slot[at]
      slot.fill(0, 0, total.length)
    }
    const [constant, linear, quadratic, loss, gain, blocking, largestLambda, worstShortfall] = total
    const first = total.subarray(headLength, headLength + width)
    const second = total.subarray(headLength + width)
    return {
      products: [constant, linear, quadratic],
      loss,
      gain,
      blocking,
      largestLambda,
      worstShortfall,
      first,
      second
    }
  }
}

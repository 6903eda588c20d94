import type { Program } from '../formulations/program'
import { dot } from '../linear'
import type { Resumable } from '../steps'
import { jitter, type KernelFactor } from './cholesky'
import type { Heap } from './heap'
import type { Address } from './module'
import { type Packing } from './packing'
import { panelRows, panelsFor } from './space'

/** The rows that are added to the Hessian at a time. */
const gramRows = 96
/** As in assembly/basis.ts. */
const blockRows = 64
/** Multiply-adds between two yields. */
const runCost = 4e7
/** Past about this condition number, rounding leaves a Hessian with no Cholesky factor. */
const worstCondition = 1e14

/**
 * One machine's rows against its basis, in the heap. A point is β and then the bias. K is the basis's own kernel matrix,
 * always in double precision, because its small eigenvalues are what keeps β in bounds.
 */
export class BasisRows {
  readonly size: number
  /** f(xᵢ) at the point of the latest pass. */
  readonly scores: Float64Array
  private readonly heap: Heap
  private readonly width: number
  private readonly records: Uint32Array
  private readonly kernelMatrix: Float64Array
  private readonly kernelFactor: Float64Array
  private readonly hessian: Float64Array
  private readonly point: Float64Array
  private readonly vector: Float64Array
  private readonly passAddress: Address
  /** Whether the Hessian is in whitened coordinates: see `setHessian`. */
  private isWhitened = false

  /** The packing holds the program's rows, and `basis` lists some of them in the order of the factor's pivots. */
  constructor(
    private readonly packing: Packing,
    { targets, lower, upper, epsilon }: Program,
    readonly basis: Int32Array,
    factor: KernelFactor
  ) {
    const { space, addresses } = packing
    const heap = (this.heap = space.heap)
    const size = (this.size = basis.length)
    // An odd number of panels, so that rows read side by side do not evict one another.
    const width = (this.width = (panelsFor(size + 1) | 1) * panelRows)
    this.kernelMatrix = heap.numbers(size * width)
    this.kernelFactor = heap.numbers(size * width)
    this.hessian = heap.numbers(width * width)
    factor.pivots.forEach((pivot, at) => {
      this.kernelFactor.set(factor.features.subarray(pivot * factor.width).subarray(0, at + 1), at * width)
      this.kernelMatrix.set(
        factor.pivots.map((other) => factor.kernelRows[at][other]),
        at * width
      )
    })
    this.point = heap.numbers(width)
    this.vector = heap.numbers(width + 1)
    this.scores = heap.numbers(addresses.length + blockRows).subarray(0, addresses.length)
    this.records = heap.words(size)
    basis.forEach((row, at) => (this.records[at] = addresses[row]))
    // prettier-ignore
    this.passAddress = heap.routines.createPass(
      space.address, space.panels(addresses), addresses.length, this.records.byteOffset, size, this.point.byteOffset,
      epsilon, heap.copy(targets), heap.copy(lower), heap.copy(upper), this.scores.byteOffset
    )
  }

  /** Brings the scores to a point. Returns its loss, and Σ αᵢ (k(xᵢ), 1), which is minus the loss's gradient. */
  *pass(point: Float64Array): Resumable<{ loss: number; pull: Float64Array }> {
    const { vector, size } = this
    this.point.set(point)
    vector.fill(0)
    for (let first = 0; first < this.scores.length; yield)
      first = this.heap.routines.passBatch(this.passAddress, first, vector.byteOffset)
    return { loss: vector[size + 1], pull: vector.slice(0, size + 1) }
  }

  /** Kβ, with a 0 for the bias. */
  timesKernel(point: Float64Array): Float64Array {
    const { kernelMatrix, width, size } = this
    return point.map((_, at) =>
      at < size ? dot(kernelMatrix.subarray(at * width, at * width + size), point) : 0
    )
  }

  /** K⁻¹ times the first `size` numbers. */
  overKernel(values: Float64Array): Float64Array {
    return this.solve(this.kernelFactor, values.subarray(0, this.size))
  }

  overHessian(values: Float64Array): Float64Array {
    if (!this.isWhitened) return this.solve(this.hessian, values)
    const { kernelFactor, hessian, vector, width, size } = this
    const { solveLower, solveFactored, solveUpper } = this.heap.routines
    vector.set(values)
    solveLower(kernelFactor.byteOffset, width, size, vector.byteOffset)
    solveFactored(hessian.byteOffset, width, size + 1, vector.byteOffset)
    solveUpper(kernelFactor.byteOffset, width, size, vector.byteOffset)
    return vector.slice(0, size + 1)
  }

  /**
   * Factors K + Σ weight (k(xᵢ), 1)(k(xᵢ), 1)ᵀ over the listed rows. Where the weights are large and K is nearly
   * singular, the rounding of that sum outweighs K's small eigenvalues. The rows are then whitened first, at about twice
   * the cost: with K = L Lᵀ, k(xᵢ) becomes L⁻¹ k(xᵢ), and K becomes I.
   */
  *setHessian(rows: number[], weights: number[]): Resumable<void> {
    const { heap, hessian, width, size, packing } = this
    const { fillRows, addRows, createGram, shareGram, whitenRows, factorRows } = heap.routines
    const { space } = packing
    const top = heap.top
    this.isWhitened = this.conditionWith(weights) > worstCondition
    hessian.fill(0)
    if (this.isWhitened) for (let at = 0; at < size; at++) hessian[at * (width + 1)] = 1
    else hessian.set(this.kernelMatrix)
    // With no row in play, nothing else holds the bias.
    hessian[size * width + size] = Number(rows.length === 0)
    const panels = space.panels(this.records)
    const end = panelsFor(size)
    const chunk = heap.numbers(gramRows * width)
    const root = heap.numbers(1)
    const centres = heap.words(gramRows)
    const kernelRows = heap.words(gramRows)
    for (let at = 0; at < gramRows; at++) kernelRows[at] = heap.allocate(width * space.valueBytes)
    const gram = createGram(hessian.byteOffset, width, chunk.byteOffset)
    for (let first = 0; first < rows.length; first += gramRows) {
      const count = Math.min(gramRows, rows.length - first)
      for (let at = 0; at < count; at++) centres[at] = packing.addresses[rows[first + at]]
      fillRows(space.address, panels, 0, end, centres.byteOffset, kernelRows.byteOffset, count)
      chunk.fill(0)
      for (let at = 0; at < count; at++) {
        root[0] = Math.sqrt(weights[first + at])
        const row = chunk.subarray(at * width, (at + 1) * width)
        addRows(space.address, kernelRows.byteOffset + 4 * at, root.byteOffset, 1, 0, end, row.byteOffset)
        row.fill(0, size)[size] = root[0]
      }
      if (this.isWhitened) whitenRows(gram, count, this.kernelFactor.byteOffset, size)
      yield void shareGram(gram, count)
    }
    heap.top = top
    for (let at = 0; at <= size; at++) hessian[at * (width + 1)] *= 1 + jitter
    const run = Math.ceil(runCost / width ** 2)
    for (let from = 0; from <= size; from += run)
      yield void factorRows(hessian.byteOffset, width, from, Math.min(from + run, size + 1))
  }

  /** A Hessian of so many rows takes as long as a pass. */
  get rowsPerPass(): number {
    return (this.scores.length * (this.packing.space.dense.length + 24)) / this.size
  }

  /** The typical error that single precision gives a score. */
  noise(point: Float64Array): number {
    return Math.sqrt(
      this.basis.reduce((sum, row, at) => sum + (point[at] * this.packing.errors[row]) ** 2, 0)
    )
  }

  /** Estimates the condition number of the Hessian along β, from the first and last pivots of K. */
  private conditionWith(weights: number[]): number {
    const { kernelFactor, width, size } = this
    const largestPivot = kernelFactor[0] ** 2
    const smallestPivot = kernelFactor[(size - 1) * (width + 1)] ** 2
    const totalWeight = weights.reduce((sum, weight) => sum + weight, 0)
    return (totalWeight * size * largestPivot ** 2) / smallestPivot
  }

  private solve(factor: Float64Array, values: Float64Array): Float64Array {
    this.vector.set(values)
    this.heap.routines.solveFactored(factor.byteOffset, this.width, values.length, this.vector.byteOffset)
    return this.vector.slice(0, values.length)
  }
}

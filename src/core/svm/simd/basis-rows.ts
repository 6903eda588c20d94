import type { Program } from '../formulations/program'
import { dot } from '../linear'
import type { Resumable } from '../steps'
import { diagonalJitter, factorInPlace, type KernelFactor } from './cholesky'
import type { Heap } from './heap'
import type { Address } from './module'
import type { Packing } from './packing'
import { panelRows, panelsFor } from './space'

/** The number of rows that are added to the Hessian at a time. */
const rowsPerChunk = 96
/** This must equal `BLOCK_ROWS` in assembly/basis.ts. */
const blockRows = 64
/** The work between two yields, in multiply-adds. */
const costBetweenYields = 4e7
/** Above about this condition number, rounding errors make the Cholesky factorisation of the Hessian fail. */
const maxCondition = 1e14
/** The fixed cost of a kernel value in a pass, in addition to the cost of its columns. */
const kernelOverhead = 24

/**
 * One machine's rows and its basis, in the heap. A "point" is β followed by the bias. K is the kernel matrix
 * of the basis. It is always in double precision, because its small eigenvalues keep β from growing too large.
 */
export class BasisRows {
  readonly size: number
  /** The scores f(xᵢ) from the latest pass. */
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
    const { heap } = space
    const size = basis.length
    // The number of panels is made odd, so that rows read side by side do not evict one another from the cache.
    const width = (panelsFor(size + 1) | 1) * panelRows
    this.heap = heap
    this.size = size
    this.width = width
    this.kernelMatrix = heap.numbers(size * width)
    this.kernelFactor = heap.numbers(size * width)
    this.hessian = heap.numbers(width * width)
    factor.pivots.forEach((pivot, at) => {
      const factorRow = factor.features.subarray(pivot * factor.width).subarray(0, at + 1)
      const kernelRow = factor.pivots.map((other) => factor.kernelRows[at][other])
      this.kernelFactor.set(factorRow, at * width)
      this.kernelMatrix.set(kernelRow, at * width)
    })
    this.point = heap.numbers(width)
    this.vector = heap.numbers(width + 1)
    this.scores = heap.numbers(addresses.length + blockRows).subarray(0, addresses.length)
    this.records = heap.words(size)
    basis.forEach((row, at) => (this.records[at] = addresses[row]))
    // oxfmt-ignore
    this.passAddress = heap.routines.createBasisPass(
      space.address, space.packPanels(addresses), addresses.length, this.records.byteOffset, size, this.point.byteOffset,
      epsilon, heap.copy(targets), heap.copy(lower), heap.copy(upper), this.scores.byteOffset
    )
  }

  /** Computes the scores at a point. Returns the loss, and Σ αᵢ (k(xᵢ), 1), which is minus the loss's gradient. */
  *pass(point: Float64Array): Resumable<{ loss: number; lossDescent: Float64Array }> {
    const { vector, size } = this
    this.point.set(point)
    vector.fill(0)
    let nextRow = 0
    while (nextRow < this.scores.length) {
      nextRow = this.heap.routines.runPassBatch(this.passAddress, nextRow, vector.byteOffset)
      yield
    }
    return { loss: vector[size + 1], lossDescent: vector.slice(0, size + 1) }
  }

  /** Returns Kβ, with a 0 for the bias. */
  timesKernel(point: Float64Array): Float64Array {
    const { kernelMatrix, width, size } = this
    return point.map((_, at) =>
      at < size ? dot(kernelMatrix.subarray(at * width, at * width + size), point) : 0
    )
  }

  /** Returns K⁻¹ times the first `size` values. */
  solveKernel(values: Float64Array): Float64Array {
    return this.solve(this.kernelFactor, values.subarray(0, this.size))
  }

  /** Returns the inverse of the Hessian times the values. If it was whitened to H̃, that is L⁻ᵀ H̃⁻¹ L⁻¹. */
  solveHessian(values: Float64Array): Float64Array {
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
   * singular, the rounding of that sum outweighs K's small eigenvalues. The rows are then whitened first, at about
   * twice the cost: with K = L Lᵀ, k(xᵢ) becomes L⁻¹ k(xᵢ), and K becomes I.
   */
  *setHessian(rows: number[], weights: number[]): Resumable<void> {
    const { hessian, width, size } = this
    this.isWhitened = this.estimateCondition(weights) > maxCondition
    hessian.fill(0)
    if (this.isWhitened) for (let at = 0; at < size; at++) hessian[at * (width + 1)] = 1
    else hessian.set(this.kernelMatrix)
    // With no rows, nothing else would give the bias any curvature.
    hessian[size * width + size] = rows.length === 0 ? 1 : 0
    yield* this.addToHessian(rows, weights)
    for (let at = 0; at <= size; at++) hessian[at * (width + 1)] *= 1 + diagonalJitter
    yield* factorInPlace(this.heap, hessian, { width, size: size + 1 }, costBetweenYields)
  }

  /** Adds the rows' terms to the Hessian, as the Gram matrix of the vectors √weight (k(xᵢ), 1), a chunk at a time. */
  private *addToHessian(rows: number[], weights: number[]): Resumable<void> {
    const { heap, hessian, width, size, packing } = this
    const { fillKernelRows, addKernelRows, createGram, addGramInParallel, whitenRows } = heap.routines
    const { space } = packing
    const top = heap.top
    const panels = space.packPanels(this.records)
    const panelCount = panelsFor(size)
    const chunk = heap.numbers(rowsPerChunk * width)
    const rootWeight = heap.numbers(1)
    const centres = heap.words(rowsPerChunk)
    const kernelRows = heap.words(rowsPerChunk)
    for (let at = 0; at < rowsPerChunk; at++) kernelRows[at] = heap.allocate(width * space.valueBytes)
    const gram = createGram(hessian.byteOffset, width, chunk.byteOffset)
    for (let first = 0; first < rows.length; first += rowsPerChunk) {
      const count = Math.min(rowsPerChunk, rows.length - first)
      for (let at = 0; at < count; at++) centres[at] = packing.addresses[rows[first + at]]
      fillKernelRows(space.address, panels, 0, panelCount, centres.byteOffset, kernelRows.byteOffset, count)
      chunk.fill(0)
      for (let at = 0; at < count; at++) {
        rootWeight[0] = Math.sqrt(weights[first + at])
        const row = chunk.subarray(at * width, (at + 1) * width)
        addKernelRows(
          space.address,
          kernelRows.byteOffset + 4 * at,
          rootWeight.byteOffset,
          1,
          0,
          panelCount,
          row.byteOffset
        )
        // The spare lanes of the last panel hold kernel values too, which are cleared.
        row.fill(0, size)
        row[size] = rootWeight[0]
      }
      if (this.isWhitened) whitenRows(gram, count, this.kernelFactor.byteOffset, size)
      addGramInParallel(gram, count)
      yield
    }
    heap.top = top
  }

  /** The number of rows whose Hessian takes as long to sum as one pass over all rows. */
  get rowsPerPass(): number {
    return (this.scores.length * (this.packing.space.dense.length + kernelOverhead)) / this.size
  }

  /** Estimates the typical error that single precision gives a score. */
  noise(point: Float64Array): number {
    return Math.sqrt(
      this.basis.reduce((sum, row, at) => sum + (point[at] * this.packing.errors[row]) ** 2, 0)
    )
  }

  /** Estimates the condition number of the Hessian along β, from the first and last pivots of K. */
  private estimateCondition(weights: number[]): number {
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

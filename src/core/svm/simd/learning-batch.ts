/*
 * The left-out residuals of a least-squares SVM on a batch of rows, and their gradient in the learnt kernel's weights.
 *
 * Let A be the inverse of K + ridges, corrected for a free bias so that A 1 = 0, and let α = A y. The batch is cut into
 * "runs" of consecutive rows. Leaving out the run G gives its rows the residuals
 *
 *     e_G = (A_GG)⁻¹ α_G
 *
 * With runs of one row this is leave-one-out (Cawley and Talbot 2004). For a loss L, let u_G = (A_GG)⁻¹ ∂L/∂e_G. Then
 *
 *     ∂L/∂K = Σ_G (A_G u_G) (A_G e_G − α)ᵀ,    where A_G is the columns of A for the run G
 *
 * That has the rank of the number of runs, so runs of a few rows make it much cheaper than the inverse.
 */
import { tabulate } from '../../numeric/arrays'
import type { Matrix } from '../../numeric/matrix'
import { type LearntKernel, radialTermNames, type TermName } from '../learnt-kernel'
import type { Heap } from './heap'
import { type Address, toAddress } from './module'
import { panelRows, panelsFor, Space, weightsPerCell } from './space'

export interface BatchRows {
  /** Rows of the matrix. */
  rows: Int32Array
  /** The index in `rows` at which each run starts, and then the number of rows. There are at least two runs. */
  runStarts: number[]
  /** What is added to each row's k(x, x). */
  ridges: Float64Array
  /** A value for each row, for one output after another. Residuals and their slopes have the same layout. */
  targets: Float64Array
}

/** The derivatives of the loss. The lists have an entry for each "cell": each number, and then each category. */
export interface WeightGradient extends Record<TermName, Float64Array> {
  /** These two are with respect to logarithms: of the radial terms' heights, and of a factor on all the ridges. */
  logHeights: Float64Array
  logRidge: number
}

/** The Cholesky factor of one run's A_GG, in the heap. */
interface RunFactor {
  start: number
  size: number
  width: number
  address: Address
}

export class LearningBatch {
  private readonly space: Space
  private readonly address: Address
  private readonly cells: Address
  private readonly top: Address
  /** The remaining fields describe the latest call of `leftOutResiduals`. */
  private batch!: BatchRows
  private factors: RunFactor[] = []
  private alphaStrips: Address = 0
  private residuals: Float64Array = new Float64Array()

  /** `kernel` gives the centre, which stays the same while the weights change. */
  constructor(
    private readonly heap: Heap,
    private readonly matrix: Matrix,
    kernel: LearntKernel,
    maxRows: number
  ) {
    const origin = new Float64Array(matrix.columns)
    this.space = new Space(heap, matrix, { kernel, precision: 'single', origin })
    this.cells = heap.copy(matrix.values)
    this.address = heap.routines.createBatch(this.space.address, panelsFor(maxRows))
    this.top = heap.top
  }

  /** Returns null if the kernel matrix is too close to singular for single precision. */
  leftOutResiduals(kernel: LearntKernel, batch: BatchRows): Float64Array | null {
    const { heap } = this
    const { rows, ridges, targets } = batch
    const count = rows.length
    heap.top = this.top
    this.batch = batch
    this.space.setLearntWeights(kernel)
    const addresses = heap.words(count)
    for (let at = 0; at < count; at++) addresses[at] = this.cells + 8 * this.matrix.columns * rows[at]
    const inverse = heap.routines.invertBatch(this.address, addresses.byteOffset, count, heap.copy(ridges))
    if (inverse === 0) return null

    this.factorRuns(toAddress(inverse))
    this.alphaStrips = this.combineRows(targets, [0, count])
    this.residuals = this.solveRuns(this.readStrips(this.alphaStrips))
    return this.residuals
  }

  /** Takes ∂L/∂e for the latest residuals. It can be called only once for them. */
  gradient(residualSlopes: Float64Array): WeightGradient {
    const { heap, space } = this
    const { runStarts } = this.batch
    const left = this.combineRows(this.solveRuns(residualSlopes), runStarts)
    const right = this.combineRows(this.residuals, runStarts)
    heap.routines.subtractFromRuns(this.address, right, this.alphaStrips)
    const depth = this.outputCount * (runStarts.length - 1)
    const cellCount = space.dense.length + space.categories.length
    const totals = heap.numbers(weightsPerCell * (cellCount + 1))
    heap.routines.sumGradient(this.address, left, right, depth, totals.byteOffset)

    const sums = (offset: number, factor: number): Float64Array =>
      tabulate(cellCount, (cell) => factor * totals[weightsPerCell * cell + offset])
    return {
      smooth: sums(0, -1),
      rough: sums(1, -0.5),
      manhattan: sums(4, -1),
      // The rows of ∂L/∂K sum to 0, so in the additive terms only the parts in the difference x − z count.
      linear: sums(2, -0.5),
      curves: sums(3, -0.5),
      logHeights: tabulate(radialTermNames.length, (term) => totals[weightsPerCell * cellCount + term]),
      logRidge: this.sumRidgeSlopes(left, right, depth)
    }
  }

  private get outputCount(): number {
    return this.batch.targets.length / this.batch.rows.length
  }

  private factorRuns(inverseAddress: Address): void {
    const { heap } = this
    const { runStarts, rows } = this.batch
    const height = panelsFor(rows.length) * panelRows
    const inverse = new Float32Array(heap.buffer, inverseAddress, height * height)
    this.factors = runStarts.slice(1).map((end, run) => {
      const start = runStarts[run]
      const size = end - start
      const width = 4 * Math.ceil(size / 4)
      const factor = heap.numbers(size * width)
      for (let j = 0; j < size; j++) {
        const column = offsetInStrips(start, start + j, height)
        for (let i = j; i < size; i++) factor[i * width + j] = inverse[column + i * panelRows]
      }
      heap.routines.factorRows(factor.byteOffset, width, 0, size)
      return { start, size, width, address: factor.byteOffset }
    })
  }

  /** Multiplies each run's values by (A_GG)⁻¹. The result is in the heap. */
  private solveRuns(values: Float64Array): Float64Array {
    const solved = this.heap.numbers(values.length)
    solved.set(values)
    for (let first = 0; first < values.length; first += this.batch.rows.length) {
      for (const { start, size, width, address } of this.factors)
        this.heap.routines.solveFactored(address, width, size, solved.byteOffset + 8 * (first + start))
    }
    return solved
  }

  /** Returns the address of A_G × factors_G for each run G and each output, as the rows of a matrix in strips. */
  private combineRows(factors: Float64Array, runStarts: number[]): Address {
    const { heap, outputCount } = this
    const runCount = runStarts.length - 1
    const combined = heap.allocate(4 * panelsFor(this.batch.rows.length) * panelRows * runCount * outputCount)
    const starts = heap.copy(Int32Array.from(runStarts))
    heap.routines.combineRows(this.address, heap.copy(factors), outputCount, starts, runCount, combined)
    return combined
  }

  private viewStrips(address: Address, height: number): Float32Array {
    return new Float32Array(this.heap.buffer, address, panelsFor(this.batch.rows.length) * panelRows * height)
  }

  /** Reads a matrix in strips that has one row for each output. */
  private readStrips(address: Address): Float64Array {
    const { outputCount } = this
    const count = this.batch.rows.length
    const strips = this.viewStrips(address, outputCount)
    const values = new Float64Array(outputCount * count)
    for (let output = 0; output < outputCount; output++) {
      for (let at = 0; at < count; at++)
        values[output * count + at] = strips[offsetInStrips(output, at, outputCount)]
    }
    return values
  }

  /** Returns Σ ridgeᵢ × ∂L/∂Kᵢᵢ. */
  private sumRidgeSlopes(leftAddress: Address, rightAddress: Address, depth: number): number {
    const { ridges } = this.batch
    const left = this.viewStrips(leftAddress, depth)
    const right = this.viewStrips(rightAddress, depth)
    let total = 0
    for (let at = 0; at < ridges.length; at++) {
      const first = offsetInStrips(0, at, depth)
      let slope = 0
      for (let cell = first; cell < first + depth * panelRows; cell += panelRows)
        slope += left[cell] * right[cell]
      total += ridges[at] * slope
    }
    return total
  }
}

/** Returns the index of a cell in a matrix of `height` rows that is stored in strips: see assembly/block-matrix.ts. */
function offsetInStrips(row: number, column: number, height: number): number {
  const lane = column % panelRows
  return (column - lane) * height + row * panelRows + lane
}

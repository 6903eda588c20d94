import { cellsPerRow, type Matrix, type OneHotBlock } from '../../numeric/matrix'
import type { SparseColumns } from '../../numeric/sparse'
import { kernelKinds, type Kernel } from '../kernel'
import type { LearntKernel } from '../learnt-kernel'
import type { Heap } from './heap'
import { type Address, toFlag } from './module'

/** This must equal `PANEL` in assembly/lanes.ts. */
export const panelRows = 16

export type Precision = 'single' | 'double'

/** The categories' part of a distance must fit in one byte. So must a level's code, and two codes mean "no level". */
const maxCategories = 127
const maxLevels = 254
/** This must equal `RECORD_SUMS` in assembly/learnt-kernel.ts. */
const learntSums = 4
/** This must equal `WEIGHTS_PER_CELL` in assembly/learnt-kernel.ts. */
export const weightsPerCell = 5
/** Rows are copied to the heap in runs that stay in the processor's cache. */
const cellsPerRun = 2 ** 14

export function panelsFor(rowCount: number): number {
  return Math.ceil(rowCount / panelRows)
}

/** Rows as the vector code reads them. The arrays are in the heap. */
export interface Records {
  addresses: Uint32Array
  /** Each row's ‖x − origin‖². */
  squaredNorms: Float64Array
  largestSquaredNorm: number
}

interface SpaceOptions {
  kernel: Kernel
  precision: Precision
  origin: Float64Array
  /** Set if most cells equal the origin's, so that dot products should pass over them. */
  skipsZeros?: boolean
}

/** A kernel at one precision, and the layout of the rows that it reads: see assembly/space.ts. */
export class Space {
  readonly kernel: Kernel
  readonly precision: Precision
  readonly address: Address
  readonly valueBytes: number
  /** The columns that are stored as numbers. The other columns are one-hot blocks, which are stored as level codes. */
  readonly dense: number[] = []
  readonly categories: OneHotBlock[]
  /** The point that is subtracted from every row. It is 0 in the columns that are stored as level codes. */
  readonly origin: Float64Array
  private readonly recordBytes: number

  constructor(
    readonly heap: Heap,
    matrix: Matrix,
    { kernel, precision, origin, skipsZeros = false }: SpaceOptions
  ) {
    this.kernel = kernel
    this.precision = precision
    const { columns, oneHotBlocks, sparse } = matrix
    const isLearnt = kernel.kind === 'learnt'
    const categories = isLearnt
      ? oneHotBlocks
      : oneHotBlocks.filter(({ width }) => width <= maxLevels).slice(0, maxCategories)
    this.categories = categories
    const isCoded = new Uint8Array(columns)
    this.origin = isLearnt ? Float64Array.from(kernel.centre) : origin.slice()
    for (const { start, width } of categories) {
      isCoded.fill(1, start, start + width)
      this.origin.fill(0, start, start + width)
    }
    for (let column = 0; column < columns; column++) if (!isCoded[column]) this.dense.push(column)
    this.valueBytes = precision === 'double' ? 8 : 4
    const valueCount = this.dense.length + (isLearnt ? learntSums - 1 + categories.length : 0)
    const byteCodes = isLearnt ? 0 : categories.length
    // The codes take a byte each and one for their count, rounded up to whole values.
    const codeValues = byteCodes > 0 ? Math.ceil((byteCodes + 1) / this.valueBytes) : 0
    const bitValues = skipsZeros ? Math.ceil(valueCount / (8 * this.valueBytes)) : 0
    const bitsOffset = (1 + valueCount + codeValues) * this.valueBytes
    const denseBytes = bitsOffset + bitValues * this.valueBytes
    this.recordBytes = denseBytes + (sparse ? this.valueBytes : 0)
    const layout = Int32Array.from([
      ...this.dense,
      ...categories.flatMap(({ start, width }) => [start, width])
    ])
    const { gamma, coef0, degree } = { gamma: 1, coef0: 0, degree: 1, ...kernel }
    // oxfmt-ignore
    this.address = heap.routines.createSpace(
      toFlag(precision === 'double'), kernelKinds.indexOf(kernel.kind), gamma, coef0, degree,
      valueCount, byteCodes, this.recordBytes, heap.copy(layout), heap.copy(this.origin),
      sparse ? denseBytes : 0, Math.ceil(cellsPerRow(matrix) - columns)
    )
    if (skipsZeros) heap.routines.skipZeros(this.address, bitsOffset)
    if (!isLearnt) return
    heap.routines.useLearntKernel(this.address, this.dense.length, categories.length)
    this.setLearntWeights(kernel)
  }

  /** Replaces the weights of a learnt kernel, but not its centre. Records that were packed before become invalid. */
  setLearntWeights({ smooth, rough, manhattan, linear, curves }: LearntKernel): void {
    const { heap } = this
    const top = heap.top
    const byCell = heap.numbers(weightsPerCell * (this.dense.length + this.categories.length))
    let at = 0
    const addCell = (column: number, linearWeight: number, curveWeight: number): void => {
      byCell[at++] = smooth.weights[column]
      byCell[at++] = rough.weights[column]
      byCell[at++] = linearWeight
      byCell[at++] = -curveWeight / 2
      byCell[at++] = manhattan.weights[column]
    }
    for (const column of this.dense) addCell(column, linear[column], curves[column])
    // On 0/1 columns, the two additive terms are the same function.
    for (const { start } of this.categories) addCell(start, linear[start] + curves[start], 0)
    const heights = heap.copy(Float64Array.of(smooth.height, rough.height, manhattan.height))
    heap.routines.setLearntWeights(this.address, byCell.byteOffset, heights)
    heap.top = top
  }

  /** Copies the rows of a matrix into the heap, as one record each. */
  packRecords({ rows, columns, values, sparse }: Matrix): Records {
    const { heap, recordBytes } = this
    const addresses = heap.words(rows)
    const squaredNorms = heap.numbers(rows)
    const first = heap.allocate(rows * recordBytes)
    const rowsPerRun = Math.ceil(cellsPerRun / (columns + 1))
    const top = heap.top
    let largestSquaredNorm = 0
    for (let row = 0; row < rows; row += rowsPerRun) {
      const count = Math.min(rowsPerRun, rows - row)
      const cells = heap.copy(values.subarray(row * columns, (row + count) * columns))
      // oxfmt-ignore
      const largest = heap.routines.writeRecords(
        this.address, cells, columns, count,
        first + row * recordBytes, addresses.byteOffset + 4 * row, squaredNorms.byteOffset + 8 * row
      )
      largestSquaredNorm = Math.max(largestSquaredNorm, largest)
      heap.top = top
    }
    if (!sparse) return { addresses, squaredNorms, largestSquaredNorm }
    const packed = packSparse(heap, sparse, squaredNorms)
    const words = new Uint32Array(heap.buffer, first, (rows * recordBytes) / 4)
    // The last value of each record is the address of its sparse columns.
    for (let row = 0; row < rows; row++)
      words[((row + 1) * recordBytes - this.valueBytes) / 4] = packed.addresses[row]
    return { ...packed, addresses }
  }

  /** Interleaves the records at the listed addresses into panels, and returns the address of the first. */
  packPanels(records: Uint32Array): Address {
    const panels = this.heap.allocate(panelsFor(records.length) * panelRows * this.recordBytes)
    this.heap.routines.packPanels(this.address, records.byteOffset, records.length, panels)
    return panels
  }
}

/** Lays out sparse columns as assembly/sparse.ts reads them, and adds them to each row's ‖x‖², which is in the heap. */
export function packSparse(
  heap: Heap,
  { starts, indexes, values, columns }: SparseColumns,
  squaredNorms: Float64Array
): Records {
  const count = starts.length - 1
  const from = starts[0]
  const to = starts[count]
  const addresses = heap.words(count)
  const bits = new Int32Array(values.buffer, values.byteOffset + 4 * from, to - from)
  // oxfmt-ignore
  const largestSquaredNorm = heap.routines.packSparse(
    heap.copy(starts), heap.copy(indexes.subarray(from, to)), heap.copy(bits), count, columns,
    addresses.byteOffset, squaredNorms.byteOffset
  )
  return { addresses, squaredNorms, largestSquaredNorm }
}

import type { Matrix, OneHotBlock } from '../../matrix'
import { kernelKinds, type Kernel } from '../kernel'
import { centredRows } from '../linear'
import type { Heap } from './heap'
import type { Address } from './module'

export const panelRows = 16

export type Precision = 'single' | 'double'

/** A distance must fit in a byte, and a level must leave two codes free. */
const maxCategories = 127
const maxLevels = 254
const absentLevel = 255

export function panelsFor(rows: number): number {
  return Math.ceil(rows / panelRows)
}

/** Which columns are kept as numbers and which as category codes, and the point they are measured from. */
export interface Layout {
  dense: Int32Array
  categories: OneHotBlock[]
  /** By dense column. */
  origin: Float64Array
}

/**
 * Distances ignore a shift of all rows, and so does the linear dual, because Σβ = 0. Those kernels
 * measure from the middle of the rows, so that a large offset costs no precision.
 */
export function layoutOf(matrix: Matrix, rows: Int32Array, kernel: Kernel): Layout {
  const categories = matrix.oneHotBlocks.filter(({ width }) => width <= maxLevels).slice(0, maxCategories)
  const coded = new Uint8Array(matrix.columns)
  for (const { start, width } of categories) coded.fill(1, start, start + width)
  const dense = allRows(matrix.columns).filter((column) => !coded[column])
  const middle = kernel.kind === 'rbf' || kernel.kind === 'linear' ? centredRows(matrix, rows).origin : null
  const origin = new Float64Array(dense.length)
  for (let at = 0; middle && at < dense.length; at++) origin[at] = middle[dense[at]]
  return { dense, categories, origin }
}

export function allRows(count: number): Int32Array {
  const rows = new Int32Array(count)
  for (let row = 0; row < count; row++) rows[row] = row
  return rows
}

/** Rows as the vector code reads them: see assembly/space.ts. */
export interface Records {
  addresses: Uint32Array
  /** ‖x − origin‖². */
  squaredNorms: Float64Array
}

/** A kernel at one precision over one layout. */
export class Space {
  readonly address: Address
  readonly valueBytes: number
  readonly recordBytes: number
  /** The rough cost of one kernel value, in multiply-adds. */
  readonly valueCost: number

  constructor(
    readonly heap: Heap,
    readonly kernel: Kernel,
    private readonly layout: Layout,
    readonly precision: Precision
  ) {
    const [dense, categories] = [layout.dense.length, layout.categories.length]
    this.valueBytes = precision === 'double' ? 8 : 4
    const codeBytes = categories && Math.ceil((categories + 1) / this.valueBytes) * this.valueBytes
    this.recordBytes = dense * this.valueBytes + codeBytes
    this.valueCost = ((dense + categories / 2 + 16) * this.valueBytes) / 4
    this.address = heap.allocate(64)
    const { gamma, coef0, degree } = { gamma: 1, coef0: 0, degree: 1, ...kernel }
    const shape = [kernelKinds.indexOf(kernel.kind), dense, categories, this.recordBytes]
    heap.routines.describeSpace(this.address, Number(precision === 'double'), ...shape, gamma, coef0, degree)
  }

  records(matrix: Matrix, rows: Int32Array): Records {
    const { heap, recordBytes, valueBytes } = this
    const addresses = heap.words(rows.length)
    const first = heap.allocate(rows.length * recordBytes)
    const stride = recordBytes / valueBytes
    const squaredNorms = new Float64Array(rows.length)
    const Cells = this.precision === 'double' ? Float64Array : Float32Array
    const cells = new Cells(heap.memory.buffer as never, first, rows.length * stride)
    writeCells(matrix, rows, this.layout, cells, squaredNorms)
    if (this.layout.categories.length > 0) {
      const bytes = new Uint8Array(heap.memory.buffer, first, rows.length * recordBytes)
      writeCodes(matrix, rows, this.layout, bytes, this.layout.dense.length * valueBytes, squaredNorms)
    }
    for (let row = 0; row < rows.length; row++) addresses[row] = first + row * recordBytes
    return { addresses, squaredNorms }
  }

  panels(records: Uint32Array): Address {
    const panels = this.heap.allocate(panelsFor(records.length) * panelRows * this.recordBytes)
    this.heap.routines.packPanels(this.address, records.byteOffset, records.length, panels)
    return panels
  }
}

function writeCells(
  { values, columns }: Matrix,
  rows: Int32Array,
  { dense, origin }: Layout,
  cells: Float32Array | Float64Array,
  squaredNorms: Float64Array
): void {
  const stride = cells.length / rows.length
  for (let row = 0; row < rows.length; row++) {
    const from = rows[row] * columns
    let sum = 0
    for (let at = 0, to = row * stride; at < dense.length; at++, to++) {
      const cell = values[from + dense[at]] - origin[at]
      cells[to] = cell
      sum += cell * cell
    }
    squaredNorms[row] = sum
  }
}

function writeCodes(
  { values, columns }: Matrix,
  rows: Int32Array,
  { categories }: Layout,
  bytes: Uint8Array,
  offset: number,
  squaredNorms: Float64Array
): void {
  const stride = bytes.length / rows.length
  for (let row = 0; row < rows.length; row++) {
    const to = row * stride + offset
    let present = 0
    for (let at = 0; at < categories.length; at++) {
      const from = rows[row] * columns + categories[at].start
      const { width } = categories[at]
      let level = 0
      while (level < width && values[from + level] === 0) level++
      bytes[to + 1 + at] = level < width ? level : absentLevel
      if (level < width) present++
    }
    bytes[to] = present
    squaredNorms[row] += present
  }
}

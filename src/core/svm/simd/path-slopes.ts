// A kernel is k(s), where s is a squared distance or a dot product. Integrated gradients need its slopes k′(s), summed
// over the nodes of a quadrature rule as x moves along a path: see explain/path-integral.ts.
import type { Matrix } from '../../numeric/matrix'
import type { PlainKernel } from '../kernel'
import { Heap } from './heap'
import { panelRows, panelsFor, Space } from './space'

/** What all of a model's paths share. */
export interface PathStart {
  kernel: PlainKernel
  vectors: Matrix
  /** The point that is subtracted from the vectors' dense columns. */
  origin: Float64Array
  /** Each vector's s at the start of a path. */
  starts: Float64Array
}

/** At a node, sᵢ = startᵢ + pace × rateᵢ + offset. */
export interface PathNode {
  pace: number
  offset: number
  weight: number
}

/** The sums of slopes along one path. The next call overwrites these arrays. */
export interface PathSlopes {
  /** Each vector's wᵢ = Σ weight × coefficientᵢ × k′(sᵢ), summed over the nodes. */
  byVector: Float64Array
  /** The same terms for each node, summed over the vectors. */
  byNode: number[]
  /** Σ wᵢ (vectorᵢ − origin), over the dense columns. */
  byColumn: Float64Array
}

let heap: Heap | undefined
/** The heap holds the vectors of this many starts, which is enough for the two radial terms of a learnt kernel. */
const maxPacked = 2
let packed: { start: WeakRef<PathStart>; vectors: PackedVectors }[] = []

/**
 * Sums the slopes along one path. A vector's rateᵢ is `step` · (vectorᵢ − origin) over the dense columns, plus
 * its entry of `sparseRates`.
 */
export function slopesAlong(
  start: PathStart,
  coefficients: Float64Array,
  { step, sparseRates, nodes }: { step: Float64Array; sparseRates: Float64Array | null; nodes: PathNode[] }
): PathSlopes {
  let entry = packed.find((candidate) => candidate.start.deref() === start)
  if (!entry) {
    heap ??= new Heap()
    if (packed.length === maxPacked) packed = []
    if (packed.length === 0) heap.reset()
    entry = { start: new WeakRef(start), vectors: new PackedVectors(heap, start) }
    packed.push(entry)
  }
  return entry.vectors.slopes(coefficients, step, sparseRates, nodes)
}

/** The vectors column by column, each padded with zeros to whole panels. */
class PackedVectors {
  private readonly space: Space
  private readonly cells: Float64Array
  private readonly byVector: Record<'starts' | 'rates' | 'coefficients' | 'scratch' | 'sums', Float64Array>
  private readonly byColumn: Float64Array

  constructor(
    private readonly heap: Heap,
    { kernel, vectors, origin, starts }: PathStart
  ) {
    const { rows, columns, values } = vectors
    const height = panelsFor(rows) * panelRows
    const allocateColumn = (): Float64Array => heap.numbers(height)
    this.space = new Space(heap, vectors, { kernel, precision: 'double', origin })
    this.cells = heap.numbers(height * columns)
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < columns; column++)
        this.cells[column * height + row] = values[row * columns + column] - origin[column]
    this.byVector = {
      starts: allocateColumn(),
      rates: allocateColumn(),
      coefficients: allocateColumn(),
      scratch: allocateColumn(),
      sums: allocateColumn()
    }
    this.byVector.starts.set(starts)
    this.byColumn = heap.numbers(columns)
  }

  slopes(
    vectorCoefficients: Float64Array,
    step: Float64Array,
    sparseRates: Float64Array | null,
    nodes: PathNode[]
  ): PathSlopes {
    const { space, cells, byColumn } = this
    const { starts, rates, coefficients, scratch, sums } = this.byVector
    const { addColumns, addSlopes, dotColumns } = this.heap.routines
    coefficients.set(vectorCoefficients)
    byColumn.set(step)
    sums.fill(0)
    rates.fill(0)
    if (sparseRates) rates.set(sparseRates)
    addColumns(cells.byteOffset, sums.length, step.length, byColumn.byteOffset, rates.byteOffset)
    // oxfmt-ignore
    const byNode = nodes.map(({ pace, offset, weight }) => addSlopes(
      space.address, starts.byteOffset, rates.byteOffset, coefficients.byteOffset, sums.length,
      pace, offset, weight, scratch.byteOffset, sums.byteOffset
    ))
    dotColumns(cells.byteOffset, sums.length, step.length, sums.byteOffset, byColumn.byteOffset)
    return { byVector: sums.subarray(0, vectorCoefficients.length), byNode, byColumn }
  }
}

// A kernel is k(s), where s is a squared distance or a dot product. This sums its slopes along a path of x.
import type { Matrix } from '../../numeric/matrix'
import type { Kernel } from '../kernel'
import { Heap } from './heap'
import { panelRows, panelsFor, Space } from './space'

/** What all of a model's paths share. */
export interface PathStart {
  kernel: Kernel
  vectors: Matrix
  /** The vectors' dense columns are measured from here. */
  origin: Float64Array
  /** One for each vector. */
  starts: Float64Array
}

/** At a node, sᵢ = startᵢ + pace × rateᵢ + offset. */
export interface PathNode {
  pace: number
  offset: number
  weight: number
}

/** The next call overwrites its arrays. */
export interface PathSlopes {
  /** For each vector, wᵢ = Σ weight × coefficientᵢ × k′(sᵢ) over the nodes. */
  byVector: Float64Array
  /** The same terms, summed over the vectors. */
  byNode: number[]
  /** Σ wᵢ (vectorᵢ − origin), over the dense columns. */
  byColumn: Float64Array
}

let heap: Heap | undefined
/** Only the latest model's vectors are kept. */
let latest: { start: WeakRef<PathStart>; packed: PackedVectors } | undefined

/** rateᵢ is `step` · (vectorᵢ − origin) over the dense columns, plus `sparseRates`. */
export function slopesAlong(
  start: PathStart,
  coefficients: Float64Array,
  step: Float64Array,
  sparseRates: Float64Array | null,
  nodes: PathNode[]
): PathSlopes {
  if (latest?.start.deref() !== start) {
    latest = undefined
    ;(heap ??= new Heap()).reset()
    latest = { start: new WeakRef(start), packed: new PackedVectors(heap, start) }
  }
  return latest.packed.slopes(coefficients, step, sparseRates, nodes)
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
    const each = (): Float64Array => heap.numbers(height)
    this.space = new Space(heap, kernel, 'double', vectors, origin)
    this.cells = heap.numbers(height * columns)
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < columns; column++)
        this.cells[column * height + row] = values[row * columns + column] - origin[column]
    this.byVector = { starts: each(), rates: each(), coefficients: each(), scratch: each(), sums: each() }
    this.byVector.starts.set(starts)
    this.byColumn = heap.numbers(columns)
  }

  slopes(
    given: Float64Array,
    step: Float64Array,
    sparseRates: Float64Array | null,
    nodes: PathNode[]
  ): PathSlopes {
    const { space, cells, byColumn } = this
    const { starts, rates, coefficients, scratch, sums } = this.byVector
    const { addColumns, addSlopes, dotColumns } = this.heap.routines
    coefficients.set(given)
    byColumn.set(step)
    sums.fill(0)
    rates.fill(0).set(sparseRates ?? [])
    addColumns(cells.byteOffset, sums.length, step.length, byColumn.byteOffset, rates.byteOffset)
    // prettier-ignore
    const byNode = nodes.map(({ pace, offset, weight }) => addSlopes(
      space.address, starts.byteOffset, rates.byteOffset, coefficients.byteOffset, sums.length,
      pace, offset, weight, scratch.byteOffset, sums.byteOffset
    ))
    dotColumns(cells.byteOffset, sums.length, step.length, sums.byteOffset, byColumn.byteOffset)
    return { byVector: sums.subarray(0, given.length), byNode, byColumn: byColumn }
  }
}

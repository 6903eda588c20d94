import type { Resumable } from '../steps'
import type { Packing } from './packing'
import { panelRows, panelsFor } from './space'

/** Raising a Gram matrix's diagonal by this share outweighs the rounding of its sums, so that it can be factored. */
export const jitter = 1e-13

/** Features whose dot products are a kernel matrix. Those of the pivots' rows, in order, form a lower triangle. */
export interface KernelFactor {
  /** In the heap: a row of `width` for each packed row. */
  features: Float64Array
  width: number
  pivots: number[]
  /** Likewise: each pivot's row of the kernel matrix. */
  kernelRows: Float64Array[]
}

/**
 * Cholesky's method with pivoting (Fine and Scheinberg 2001), on rows packed in double precision. It ends when what is left of
 * every k(x, x) is within the share `exhausted` of the largest. Null if that takes more than `maxRank` features.
 */
export function* factorKernel(
  { space, addresses, diagonal }: Packing,
  maxRank: number,
  exhausted: number
): Resumable<KernelFactor | null> {
  const { heap } = space
  const { fillRows, addFeature } = heap.routines
  const count = addresses.length
  const width = 4 * Math.ceil(maxRank / 4)
  const panels = space.panels(addresses)
  const target = heap.words(1)
  const features = heap.numbers(count * width)
  const left = heap.numbers(count)
  left.set(diagonal)
  const pivots: number[] = []
  const kernelRows: Float64Array[] = []
  let pivot = left.reduce((best, value, row) => (value > left[best] ? row : best), 0)
  const floor = exhausted * left[pivot]
  while (left[pivot] > floor) {
    if (pivots.length === maxRank) return null
    const column = heap.numbers(panelsFor(count) * panelRows)
    target[0] = column.byteOffset
    kernelRows.push(column)
    fillRows(
      space.address,
      panels,
      0,
      panelsFor(count),
      addresses.byteOffset + 4 * pivot,
      target.byteOffset,
      1
    )
    const rank = pivots.push(pivot) - 1
    pivot = addFeature(features.byteOffset, count, width, rank, pivot, column.byteOffset, left.byteOffset)
    yield
  }
  return { features, width, pivots, kernelRows }
}

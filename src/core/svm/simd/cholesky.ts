import type { Resumable } from '../steps'
import type { Heap } from './heap'
import type { Packing } from './packing'
import { panelRows, panelsFor } from './space'

/**
 * The relative amount added to a Gram matrix's diagonal. It exceeds the rounding error of the sums, so that
 * the matrix can be factored.
 */
export const diagonalJitter = 1e-13

/**
 * Overwrites the lower triangle of a symmetric matrix in the heap with its Cholesky factor. The matrix has
 * `size` rows, which lie `width` apart. This yields after about `costBetweenYields` multiply-adds.
 */
export function* factorInPlace(
  heap: Heap,
  matrix: Float64Array,
  { width, size }: { width: number; size: number },
  costBetweenYields: number
): Resumable<void> {
  const rowsPerRun = Math.ceil(costBetweenYields / width ** 2)
  for (let from = 0; from < size; from += rowsPerRun) {
    heap.routines.factorRows(matrix.byteOffset, width, from, Math.min(from + rowsPerRun, size))
    yield
  }
}

/**
 * Features whose dot products are a kernel matrix. The features of the pivot rows, in pivot order, form a
 * lower triangle.
 */
export interface KernelFactor {
  /** A matrix in the heap, with `width` values for each packed row. */
  features: Float64Array
  width: number
  pivots: number[]
  /** The pivots' rows of the kernel matrix, which lie in the heap too. */
  kernelRows: Float64Array[]
}

/**
 * Factors the kernel matrix as K ≈ G Gᵀ, by Cholesky's method with pivoting (Fine and Scheinberg 2001). The
 * rows must be packed in double precision. Each step adds one feature to G, from the row with the largest
 * residual, k(x, x) − ‖Gₓ‖².
 *
 * @param maxRank The maximum number of features. If more are needed, the result is null.
 * @param negligibleShare The factor is complete once every residual is below this fraction of the largest k(x, x).
 */
export function* factorKernel(
  { space, addresses, diagonal }: Packing,
  maxRank: number,
  negligibleShare: number
): Resumable<KernelFactor | null> {
  const { heap } = space
  const { fillKernelRows, addFeature } = heap.routines
  const count = addresses.length
  const width = 4 * Math.ceil(maxRank / 4)
  const panels = space.packPanels(addresses)
  const columnAddress = heap.words(1)
  const features = heap.numbers(count * width)
  const residuals = heap.numbers(count)
  residuals.set(diagonal)
  const pivots: number[] = []
  const kernelRows: Float64Array[] = []
  let pivot = residuals.reduce((best, value, row) => (value > residuals[best] ? row : best), 0)
  const negligibleResidual = negligibleShare * residuals[pivot]
  while (residuals[pivot] > negligibleResidual) {
    if (pivots.length === maxRank) return null
    const column = heap.numbers(panelsFor(count) * panelRows)
    columnAddress[0] = column.byteOffset
    kernelRows.push(column)
    const pivotAddress = addresses.byteOffset + 4 * pivot
    fillKernelRows(space.address, panels, 0, panelsFor(count), pivotAddress, columnAddress.byteOffset, 1)
    const rank = pivots.length
    pivots.push(pivot)
    pivot = addFeature(
      features.byteOffset,
      count,
      width,
      rank,
      pivot,
      column.byteOffset,
      residuals.byteOffset
    )
    yield
  }
  return { features, width, pivots, kernelRows }
}

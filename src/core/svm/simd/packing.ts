import type { Matrix } from '../../numeric/matrix'
import { isRadial, maxKernelValue, type Kernel } from '../kernel'
import { approximateCentre } from '../linear'
import { dominantValues } from './dominant-values'
import type { Heap } from './heap'
import { Space, type Precision } from './space'

/**
 * Expanded distances are faster only from `minExpandedColumns` columns on, and are precise enough only while
 * γ‖x‖² is below `maxExpandedNorm`.
 */
const minExpandedColumns = 12
const maxExpandedNorm = 200

/** Every row of a matrix in the heap, ready for one kernel. The arrays are in the heap too. */
export interface Packing {
  space: Space
  /** The addresses of the rows' records. */
  addresses: Uint32Array
  largestSquaredNorm: number
  expanded: boolean
  /** Each row's k(x, x). */
  diagonal: Float64Array
  /** The typical error of each row's kernel values, which is 0 in double precision. */
  errors: Float64Array
}

function fitsSingleRange(kernel: Kernel, squaredNorm: number): boolean {
  const gamma = 'gamma' in kernel ? kernel.gamma : 1
  const isBetween = (value: number, min: number, max: number): boolean => value > min && value < max
  return (
    isBetween(squaredNorm, 1e-12, 1e18) &&
    isBetween(gamma, 1e-24, 1e12) &&
    isBetween(maxKernelValue(kernel, squaredNorm), 1e-12, 1e12)
  )
}

/** Tells whether to compute distances as ‖x‖² + ‖z‖² − 2 x·z, which is faster than differences but less precise. */
function shouldExpand({ kernel, dense }: Space, matrix: Matrix, largestSquaredNorm: number): boolean {
  if (dense.length < minExpandedColumns || matrix.sparse) return false
  // The Laplace kernel recomputes small distances exactly, so it is safe at any γ.
  if (kernel.kind === 'laplace') return true
  return kernel.kind === 'rbf' && kernel.gamma * largestSquaredNorm < maxExpandedNorm
}

/**
 * Copies a matrix into the heap for a kernel. It uses double precision if the values are out of range for
 * single precision. If `centred` is set, a point near the centre is subtracted from every row.
 */
export function packRows(
  heap: Heap,
  matrix: Matrix,
  { kernel, precision, centred }: { kernel: Kernel; precision: Precision; centred: boolean }
): Packing {
  const { routines } = heap
  const top = heap.top
  const usualRow = centred && isRadial(kernel.kind) ? dominantValues(matrix) : null
  const origin = usualRow ?? (centred ? approximateCentre(matrix) : new Float64Array(matrix.columns))
  const space = new Space(heap, matrix, { kernel, precision, origin, skipsZeros: usualRow !== null })
  const { addresses, squaredNorms, largestSquaredNorm } = space.packRecords(matrix)
  if (precision === 'single' && !fitsSingleRange(kernel, largestSquaredNorm)) {
    heap.top = top
    return packRows(heap, matrix, { kernel, precision: 'double', centred })
  }
  const expanded = shouldExpand(space, matrix, largestSquaredNorm)
  if (expanded) routines.expandDistances(space.address)
  const errors = heap.numbers(matrix.rows)
  if (precision === 'single')
    routines.estimateErrors(
      space.address,
      squaredNorms.byteOffset,
      matrix.rows,
      largestSquaredNorm,
      errors.byteOffset
    )
  routines.computeDiagonal(space.address, squaredNorms.byteOffset, matrix.rows)
  return { space, addresses, largestSquaredNorm, expanded, diagonal: squaredNorms, errors }
}

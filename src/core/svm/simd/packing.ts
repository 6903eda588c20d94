import type { Matrix } from '../../numeric/matrix'
import { peakValue, type Kernel } from '../kernel'
import { middleOf } from '../linear'
import type { Heap } from './heap'
import { Space, type Precision } from './space'

/** Expanded distances save time only with this many columns, and keep enough digits only within this many 1/γ. */
const leastExpandedColumns = 12
const furthestExpanded = 200

/** Every row of a matrix in the heap, ready for one kernel. The arrays are in the heap too. */
export interface Packing {
  space: Space
  addresses: Uint32Array
  largestSquaredNorm: number
  expanded: boolean
  /** k(x, x). */
  diagonal: Float64Array
  /** The typical error of each row's kernel values: 0 in double precision. */
  errors: Float64Array
}

function fitsSingleRange(kernel: Kernel, squaredNorm: number): boolean {
  const gamma = 'gamma' in kernel ? kernel.gamma : 1
  const within = (value: number, least: number, most: number): boolean => value > least && value < most
  return (
    within(squaredNorm, 1e-12, 1e18) &&
    within(gamma, 1e-24, 1e12) &&
    within(peakValue(kernel, squaredNorm), 1e-12, 1e12)
  )
}

/** Packs in double precision all the same where single lacks the range. `centred` measures rows from their middle. */
export function packRows(
  heap: Heap,
  matrix: Matrix,
  { kernel, precision, centred }: { kernel: Kernel; precision: Precision; centred: boolean }
): Packing {
  const { routines } = heap
  const bottom = heap.top
  const origin = centred ? middleOf(matrix) : new Float64Array(matrix.columns)
  const space = new Space(heap, kernel, precision, matrix, origin)
  const { addresses, squaredNorms, largestSquaredNorm } = space.records(matrix)
  if (precision === 'single' && !fitsSingleRange(kernel, largestSquaredNorm)) {
    heap.top = bottom
    return packRows(heap, matrix, { kernel, precision: 'double', centred })
  }
  const wide = space.dense.length >= leastExpandedColumns && !matrix.sparse
  // The Laplace kernel sums the distances that would lose their digits again, so it is safe at any γ.
  const expanded =
    wide &&
    (kernel.kind === 'laplace' ||
      (kernel.kind === 'rbf' && kernel.gamma * largestSquaredNorm < furthestExpanded))
  if (expanded) routines.expandDistances(space.address)
  const errors = heap.numbers(matrix.rows)
  if (precision === 'single')
    routines.roundingErrors(
      space.address,
      squaredNorms.byteOffset,
      matrix.rows,
      largestSquaredNorm,
      errors.byteOffset
    )
  routines.selfValues(space.address, squaredNorms.byteOffset, matrix.rows)
  return { space, addresses, largestSquaredNorm, expanded, diagonal: squaredNorms, errors }
}

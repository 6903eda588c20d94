import { takeMatrixRows, type Matrix } from '../../numeric/matrix'
import { isRadial, maxKernelValue, refuseOverflow, type Kernel } from '../kernel'
import { scoreRows, computeWeights, type CentredRows } from '../linear'
import type { Program } from '../formulations/program'
import { ActiveSet } from '../simd/active-set'
import type { Heap } from '../simd/heap'
import type { Address } from '../simd/module'
import { packRows, type Packing } from '../simd/packing'
import type { Precision, Space } from '../simd/space'
import type { Resumable } from '../steps'

/** Below this number of rows, double precision is always used, because its extra time is negligible. */
const alwaysDoubleRows = 128

/**
 * Packs the rows that a solver is to fit, and throws if the kernel would overflow on them. Shifting all rows
 * changes neither the distances nor the linear dual (because Σβ = 0). So the rows are centred for radial
 * kernels and for a dense linear one, which keeps precision when the values have a large offset.
 */
export function packTrainingRows(
  heap: Heap,
  matrix: Matrix,
  kernel: Kernel,
  requestedPrecision: Precision
): Packing {
  const precision = matrix.rows < alwaysDoubleRows ? 'double' : requestedPrecision
  const packing = packRows(heap, matrix, {
    kernel,
    precision,
    centred: isRadial(kernel.kind) || (kernel.kind === 'linear' && !matrix.sparse)
  })
  refuseOverflow(kernel, packing.largestSquaredNorm)
  return packing
}

/**
 * One machine's rows in the heap, with their kernel cache and their β. Shrinking moves the rows that still
 * matter into a smaller active set, and unshrinking brings their β back into the full set.
 */
export class DualRows {
  centred!: CentredRows
  space!: Space
  full!: ActiveSet
  active!: ActiveSet
  /** An upper bound on |k(x, z)|. */
  maxKernel = 0
  /** Whether β is the solution of an earlier program. */
  hasEarlierBeta = false
  /** The top of the heap before and after the full set was allocated. */
  private readonly bottom: Address
  private fullSetTop: Address = 0

  /** `packing` holds every row of the matrix. The kernel rows may take `cacheBytes` of its heap. */
  constructor(
    packing: Packing,
    matrix: Matrix,
    rows: Int32Array,
    private readonly cacheBytes: number
  ) {
    this.bottom = packing.space.heap.top
    this.createFullSet(packing, rows, { matrix, rows })
  }

  /** Packs the rows again in double precision. β is kept, but the scores need `rescore`. */
  useDoublePrecision(program: Program): void {
    this.unshrink()
    if (this.space.precision === 'double') return
    const beta = this.full.arrays.beta.slice()
    const keepsSideSums = this.full.keepsSideSums
    const { heap, kernel } = this.space
    const { matrix, rows } = this.centred
    const machineMatrix = rows.length === matrix.rows ? matrix : takeMatrixRows(matrix, rows)
    heap.top = this.bottom
    const packedRows = rows.map((_, index) => index)
    this.createFullSet(packTrainingRows(heap, machineMatrix, kernel, 'double'), packedRows, { matrix, rows })
    this.full.setProgram(program)
    this.full.keepsSideSums = keepsSideSums
    this.full.arrays.beta.set(beta)
  }

  /**
   * Computes every row's score from β alone, and caches the kernel rows if `keepRows` is set. Returns θ for a
   * linear kernel on dense rows.
   */
  *rescore({ keepRows }: { keepRows: boolean }): Resumable<Float64Array | null> {
    this.unshrink()
    const { beta, scores } = this.full.arrays
    const hasWeights = this.space.kernel.kind === 'linear' && !this.centred.matrix.sparse
    const weights = hasWeights ? yield* computeWeights(this.centred, beta) : null
    if (weights) yield* scoreRows(this.centred, weights, scores)
    else yield* this.full.rescore(keepRows)
    this.full.refresh()
    return weights
  }

  /**
   * Removes from the active set the rows that are more than `slack` away from violating the KKT conditions, if
   * they are at least half of the active rows. Their scores are no longer updated.
   */
  shrink(slack: number): void {
    const candidates = this.active.listCandidates(this.full, slack)
    if (candidates < 2 || candidates > this.active.count / 2) return
    this.unshrink()
    this.active = this.full.shrink(candidates)
  }

  /** Makes every row active again. */
  unshrink(): void {
    if (this.active === this.full) return
    this.active.unshrink(this.full)
    this.space.heap.top = this.fullSetTop
    this.active = this.full
  }

  private createFullSet(packing: Packing, packedRows: Int32Array, source: Omit<CentredRows, 'origin'>): void {
    this.space = packing.space
    this.full = ActiveSet.create(packing, packedRows, this.cacheBytes)
    this.active = this.full
    this.fullSetTop = this.space.heap.top
    this.maxKernel = maxKernelValue(this.space.kernel, packing.largestSquaredNorm)
    this.centred = { ...source, origin: this.space.origin }
  }
}

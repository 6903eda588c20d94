import { takeMatrixRows, type Matrix } from '../../numeric/matrix'
import { isRadial, peakValue, refuseOverflow, type Kernel } from '../kernel'
import { scoreRows, weightsOf, type CentredRows } from '../linear'
import type { Program } from '../formulations/program'
import { ActiveSet } from '../simd/active-set'
import type { Heap } from '../simd/heap'
import type { Address } from '../simd/module'
import { packRows, type Packing } from '../simd/packing'
import type { Precision, Space } from '../simd/space'
import type { Resumable } from '../steps'

/** With so few rows, double precision costs no time that anyone could notice. */
const alwaysDoubleRows = 128

/**
 * Distances ignore a shift of all rows, and so does the linear dual, because Σβ = 0. Those kernels
 * measure from the middle of the rows, so that a large offset costs no precision.
 */
export function packForDual(heap: Heap, matrix: Matrix, kernel: Kernel, wanted: Precision): Packing {
  const precision = matrix.rows < alwaysDoubleRows ? 'double' : wanted
  const packing = packRows(heap, matrix, {
    kernel,
    precision,
    centred: isRadial(kernel.kind) || (kernel.kind === 'linear' && !matrix.sparse)
  })
  refuseOverflow(kernel, packing.largestSquaredNorm)
  return packing
}

/**
 * One machine's rows in the heap, with their kernel cache and their β. Shrinking moves the rows that
 * still matter into a smaller active set of their own, and widening brings their β back.
 */
export class DualRows {
  centred!: CentredRows
  space!: Space
  whole!: ActiveSet
  active!: ActiveSet
  /** No |k(x, z)| is larger. */
  peak = 0
  /** Whether β holds the answer to an earlier program. */
  isUsed = false
  private readonly bottom: Address
  private wholeTop: Address = 0

  /** `packing` holds every row of the matrix. The kernel rows may take `cacheBytes` of its heap. */
  constructor(
    packing: Packing,
    matrix: Matrix,
    rows: Int32Array,
    private readonly cacheBytes: number
  ) {
    this.bottom = packing.space.heap.top
    this.adopt(packing, rows, { matrix, rows })
  }

  /** Keeps β, but the scores need `rescore`. */
  useDoublePrecision(program: Program): void {
    this.widen()
    if (this.space.precision === 'double') return
    const beta = this.whole.columns.beta.slice()
    const sided = this.whole.read('sided')
    const { heap, kernel } = this.space
    const { matrix, rows } = this.centred
    const own = rows.length === matrix.rows ? matrix : takeMatrixRows(matrix, rows)
    heap.top = this.bottom
    const places = rows.map((_, place) => place)
    this.adopt(packForDual(heap, own, kernel, 'double'), places, { matrix, rows })
    this.whole.setProgram(program)
    this.whole.keepSides(sided !== 0)
    this.whole.columns.beta.set(beta)
  }

  /** Computes every row's score from β alone. Returns θ for a linear kernel on dense rows. */
  *rescore(keepRows: boolean): Resumable<Float64Array | null> {
    this.widen()
    const { beta, scores } = this.whole.columns
    const byWeights = this.space.kernel.kind === 'linear' && !this.centred.matrix.sparse
    const weights = byWeights ? yield* weightsOf(this.centred, beta) : null
    if (weights) yield* scoreRows(this.centred, weights, scores)
    else yield* this.whole.rescore(keepRows)
    this.whole.refresh()
    return weights
  }

  /** Sets aside the rows that are further than `slack` from violating, if that is most of them. Their scores go stale. */
  shrink(slack: number): void {
    const contenders = this.active.listContenders(this.whole, slack)
    if (contenders < 2 || contenders > this.active.count / 2) return
    this.widen()
    this.active = this.whole.narrow(contenders)
  }

  /** Makes every row active again. */
  widen(): void {
    if (this.active === this.whole) return
    this.active.widen(this.whole)
    this.space.heap.top = this.wholeTop
    this.active = this.whole
  }

  private adopt(packing: Packing, packedRows: Int32Array, source: Omit<CentredRows, 'origin'>): void {
    this.space = packing.space
    this.active = this.whole = ActiveSet.over(packing, packedRows, this.cacheBytes)
    this.wholeTop = this.space.heap.top
    this.peak = peakValue(this.space.kernel, packing.largestSquaredNorm)
    this.centred = { ...source, origin: this.space.origin }
  }
}

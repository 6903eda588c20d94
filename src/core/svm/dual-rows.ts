import type { Matrix } from '../matrix'
import { ActiveSet } from './active-set'
import type { Kernel } from './kernel'
import { KernelCache } from './kernel-cache'
import { scoreRows, weightsOf, type CentredRows } from './linear'
import { fitsSingleRange, refuseOverflow, roundingErrors, scoreNoise, selfValue } from './precision'
import type { Program } from './program'
import type { Heap } from './simd/heap'
import type { Address } from './simd/module'
import { allRows, layoutOf, Space, type Layout, type Precision } from './simd/space'
import type { Steps } from './steps'

/** Below this many cells in the kernel matrix, double precision costs no time that anyone could notice. */
const alwaysDoubleCells = 2 ** 14

/** Where a solver works: a heap, and how much of it kernel rows may take. */
export interface Workspace {
  heap: Heap
  cacheBytes: number
}

/**
 * One machine's rows in the heap, with their kernel cache and their β. Shrinking moves the rows that
 * still matter into a smaller active set of their own, and widening brings their β back.
 */
export class DualRows {
  readonly centred: CentredRows
  space!: Space
  whole!: ActiveSet
  active!: ActiveSet
  /** For each active row, its place in the whole. */
  private places!: ArrayLike<number>
  private errors: Float64Array | null = null
  private readonly layout: Layout
  private readonly bottom: Address
  private wholeTop: Address = 0
  private epsilon = 0

  constructor(
    private readonly workspace: Workspace,
    matrix: Matrix,
    rows: Int32Array,
    private readonly kernel: Kernel
  ) {
    this.layout = layoutOf(matrix, rows, kernel)
    this.centred = { matrix, rows, origin: new Float64Array(matrix.columns) }
    this.layout.dense.forEach((column, at) => (this.centred.origin[column] = this.layout.origin[at]))
    this.bottom = workspace.heap.top
    this.pack(rows.length ** 2 < alwaysDoubleCells ? 'double' : 'single')
  }

  get isShrunk(): boolean {
    return this.active !== this.whole
  }

  setProgram(program: Program): void {
    this.epsilon = program.epsilon
    this.whole.setProgram(program)
  }

  /** The likely error of a score, from single-precision kernel values. */
  noise(): number {
    this.copyBack()
    return this.errors ? scoreNoise(this.whole.columns.beta, this.errors) : 0
  }

  /** Keeps β, but the scores need `rescore`. */
  useDoublePrecision(program: Program): void {
    this.widen()
    const beta = this.whole.columns.beta.slice()
    this.pack('double')
    this.setProgram(program)
    this.whole.columns.beta.set(beta)
  }

  /** Computes every row's score from β alone. Returns θ for a linear kernel. */
  *rescore(): Steps<Float64Array | null> {
    this.widen()
    const { beta, scores } = this.whole.columns
    const weights = this.kernel.kind === 'linear' ? yield* weightsOf(this.centred, beta) : null
    if (weights) yield* scoreRows(this.centred, weights, scores)
    else {
      const [support, coefficients]: number[][] = [[], []]
      for (let row = 0; row < beta.length; row++) {
        if (beta[row] === 0) continue
        support.push(row)
        coefficients.push(beta[row])
      }
      yield* this.whole.cache.add(support, coefficients, scores.fill(0))
    }
    this.whole.refresh()
    return weights
  }

  /** Leaves only these rows of the active set active. The scores of the rest go stale. */
  shrink(kept: number[]): void {
    const { heap } = this.workspace
    const places = kept.map((row) => this.places[row])
    const { scores } = this.active.columns
    const keptScores = kept.map((row) => scores[row])
    this.widen()
    const records = heap.words(places.length)
    for (let row = 0; row < places.length; row++) records[row] = this.whole.cache.records[places[row]]
    const region = this.whole.cache.lend(places.length * KernelCache.rowBytes(this.space, places.length))
    this.active = new ActiveSet(this.space, new KernelCache(this.space, records, region), this.epsilon)
    for (const name of ['beta', 'lower', 'upper', 'targets', 'diagonal'] as const) {
      const [from, to] = [this.whole.columns[name], this.active.columns[name]]
      for (let row = 0; row < places.length; row++) to[row] = from[places[row]]
    }
    this.active.columns.scores.set(keptScores)
    this.places = places
    this.active.refresh()
  }

  /** The training-matrix row of each active row. */
  activeRows(): number[] {
    return Array.from(this.places, (place) => this.centred.rows[place])
  }

  private copyBack(): void {
    if (!this.isShrunk) return
    const [from, to] = [this.active.columns.beta, this.whole.columns.beta]
    for (let row = 0; row < from.length; row++) to[this.places[row]] = from[row]
  }

  private widen(): void {
    if (!this.isShrunk) return
    this.copyBack()
    this.whole.cache.reclaim()
    this.workspace.heap.top = this.wholeTop
    this.active = this.whole
    this.places = allRows(this.whole.count)
  }

  private pack(precision: Precision): void {
    const { heap, cacheBytes } = this.workspace
    const { matrix, rows } = this.centred
    heap.top = this.bottom
    const space = (this.space = new Space(heap, this.kernel, this.layout, precision))
    const { addresses, squaredNorms } = space.records(matrix, rows)
    refuseOverflow(this.kernel, squaredNorms)
    if (precision === 'single' && !fitsSingleRange(this.kernel, squaredNorms)) return this.pack('double')
    this.errors = precision === 'single' ? roundingErrors(this.kernel, squaredNorms) : null
    const rowBytes = KernelCache.rowBytes(space, rows.length)
    const bytes = Math.max(8 * rowBytes, Math.min(cacheBytes, 2 * rows.length * rowBytes))
    const cache = new KernelCache(space, addresses, { start: heap.allocate(bytes), bytes })
    this.active = this.whole = new ActiveSet(space, cache, this.epsilon)
    this.places = allRows(rows.length)
    this.wholeTop = heap.top
    const { diagonal } = this.whole.columns
    for (let row = 0; row < rows.length; row++) diagonal[row] = selfValue(this.kernel, squaredNorms[row])
  }
}

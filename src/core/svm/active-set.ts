import type { KernelCache } from './kernel-cache'
import { scaleWithin, type Program } from './program'
import type { Address } from './simd/module'
import { panelRows, panelsFor, type Space } from './simd/space'
import type { Steps } from './steps'

/** A member's index must fit in the tag that assembly/lanes.ts gives it. */
export const maxWorkingSet = 1024

/** The latest SMO step: the rows whose β rose and fell, and how far they would have without bounds. */
export interface PairStep {
  raised: number
  lowered: number
  unclipped: number
}

export type Columns = Record<'beta' | 'lower' | 'upper' | 'targets' | 'scores' | 'diagonal', Float64Array>

/**
 * The rows that SMO is still moving, side by side in the heap. Each round picks a working set among
 * them, optimises it pair by pair, and then updates every row's score in one batch.
 */
export class ActiveSet {
  readonly count: number
  readonly columns: Columns
  /** The KKT conditions hold when the highest rise is no more than the lowest fall. */
  highestRise = 0
  lowestFall = 0
  private readonly dual: Address
  private readonly riseBase: Float64Array
  private readonly fallBase: Float64Array
  private readonly workingSet: Address
  private readonly report: Float64Array
  private readonly members: Uint32Array
  private readonly marks: Uint8Array
  private readonly keys: Float64Array
  private readonly before: Float64Array
  private size = 0

  constructor(
    private readonly space: Space,
    readonly cache: KernelCache,
    private epsilon: number
  ) {
    const { heap } = space
    const count = (this.count = cache.records.length)
    const column = (): Float64Array => heap.numbers(panelsFor(count) * panelRows).subarray(0, count)
    const [beta, lower, upper, targets, scores, diagonal] = Array.from({ length: 6 }, column)
    this.columns = { beta, lower, upper, targets, scores, diagonal }
    this.riseBase = column()
    this.fallBase = column()
    this.dual = heap.allocate(64)
    const capacity = Math.min(maxWorkingSet, panelsFor(count) * panelRows)
    this.members = heap.words(capacity)
    this.marks = heap.bytes(count)
    this.keys = heap.numbers(capacity + 1)
    this.before = heap.numbers(capacity)
    this.workingSet = heap.allocate(heap.routines.workingSetBytes(space.address, capacity))
    this.report = new Float64Array(heap.memory.buffer, this.workingSet, 4)
  }

  get violation(): number {
    return this.highestRise - this.lowestFall
  }

  /** What the latest round added to the dual objective. */
  get gain(): number {
    return this.report[0]
  }

  get latestStep(): PairStep {
    return { raised: this.report[1], lowered: this.report[2], unclipped: this.report[3] }
  }

  setProgram({ lower, upper, targets, epsilon }: Program): void {
    this.columns.lower.set(lower)
    this.columns.upper.set(upper)
    this.columns.targets.set(targets)
    this.epsilon = epsilon
  }

  /** Call after any change to the columns from outside. */
  refresh(): void {
    const { beta, lower, upper, targets, scores, diagonal } = this.columns
    const arrays = [beta, lower, upper, targets, scores, diagonal, this.riseBase, this.fallBase]
    const addresses = [...arrays, this.cache.records, this.cache.rowAddresses].map((array) => array.byteOffset)
    this.space.heap.routines.describeDual(this.dual, this.count, ...addresses, this.epsilon)
    this.measure()
  }

  /** The dual objective is linear − quadratic / 2, if every row outside this set has β = 0. */
  objectiveTerms(): { linear: number; quadratic: number } {
    const { beta, targets, scores } = this.columns
    let [linear, quadratic] = [0, 0]
    for (let row = 0; row < this.count; row++) {
      linear += targets[row] * beta[row] - this.epsilon * Math.abs(beta[row])
      quadratic += beta[row] * scores[row]
    }
    return { linear, quadratic }
  }

  /** These rows' share of primal − dual, by the running scores. Rows that meet their KKT case add nothing. */
  gap(): number {
    const { beta, targets, scores, lower, upper } = this.columns
    const bias = this.bias()
    let gap = 0
    for (let row = 0; row < this.count; row++) {
      const residual = targets[row] - scores[row] - bias
      const excess = Math.abs(residual) - this.epsilon
      if (excess > 0) gap += excess * (residual > 0 ? upper[row] : -lower[row])
      gap -= beta[row] * residual - this.epsilon * Math.abs(beta[row])
    }
    return gap
  }

  /** Multiplies β, and with it the scores. */
  scale(factor: number): void {
    const { beta, scores } = this.columns
    scaleWithin(this.columns, beta, factor)
    for (let row = 0; row < this.count; row++) scores[row] *= factor
    this.refresh()
  }

  /** The rows that could be part of a violating pair, or are within `slack` of it. */
  contenders(slack: number): number[] {
    const { riseBase, fallBase } = this
    const { scores } = this.columns
    const [above, below] = [this.lowestFall - slack, this.highestRise + slack]
    const rows: number[] = []
    for (let row = 0; row < this.count; row++)
      if (riseBase[row] - scores[row] >= above || fallBase[row] - scores[row] <= below) rows.push(row)
    return rows
  }

  /** One round on a working set of at most `size` rows. Returns its steps and how many rows moved. */
  *round(size: number, tolerance: number, maxSteps: number): Steps<{ steps: number; moved: number }> {
    const { members, before, space } = this
    const { beta, scores } = this.columns
    const { openWorkingSet, optimiseWorkingSet } = space.heap.routines
    this.choose(size)
    for (let member = 0; member < this.size; member++) before[member] = beta[members[member]]
    openWorkingSet(this.workingSet, space.address, this.dual, members.byteOffset, this.size, this.bias())
    const steps = optimiseWorkingSet(this.workingSet, tolerance, maxSteps)
    const moved: number[] = []
    const changes: number[] = []
    for (let member = 0; member < this.size; member++) {
      if (beta[members[member]] === before[member]) continue
      moved.push(members[member])
      changes.push(beta[members[member]] - before[member])
    }
    yield* this.cache.add(moved, changes, scores)
    this.measure()
    return { steps, moved: moved.length }
  }

  private bias(): number {
    return (this.highestRise + this.lowestFall) / 2
  }

  private measure(): void {
    const { highestRise, lowestFall } = this.space.heap.routines
    this.highestRise = highestRise(this.dual)
    this.lowestFall = lowestFall(this.dual)
  }

  /** Keeps the newest free members, which stops rounds from undoing one another, and adds the worst violators. */
  private choose(size: number): void {
    const { members, marks } = this
    if (size >= this.count) {
      for (let row = 0; row < this.count; row++) members[row] = row
      this.size = this.count
      return
    }
    const { beta, lower, upper } = this.columns
    let free = 0
    for (let member = 0; member < this.size; member++) {
      const row = members[member]
      if (beta[row] !== 0 && beta[row] > lower[row] && beta[row] < upper[row]) members[free++] = row
    }
    this.size = Math.min(free, size >> 1)
    members.copyWithin(0, free - this.size, free)
    for (let member = 0; member < this.size; member++) marks[members[member]] = 1
    this.addViolators(true, (size - this.size) >> 1)
    this.addViolators(false, size - this.size)
    for (let member = 0; member < this.size; member++) marks[members[member]] = 0
  }

  private addViolators(rising: boolean, wanted: number): void {
    const limit = rising ? this.lowestFall : this.highestRise
    const lists = [this.marks.byteOffset, this.keys.byteOffset, this.members.byteOffset + 4 * this.size]
    this.size += this.space.heap.routines.worstViolators(this.dual, Number(rising), limit, wanted, ...lists)
  }
}

import { dualBounds, type Program, ridgesOf } from '../formulations/program'
import type { Resumable } from '../steps'
import type { Heap } from './heap'
import type { Address } from './module'
import type { Packing } from './packing'

/** As in assembly/smo.ts. */
export const maxWorkingSet = 1024

// The head of the class in assembly/active-set.ts.
// prettier-ignore
const readings = {
  highestRise: 0, lowestFall: 1, gain: 2, moved: 3, raised: 4, lowered: 5, unclipped: 6,
  linear: 7, quadratic: 8, gap: 9, noise: 10, epsilon: 11, sided: 12
}
const readingCount = 13

export type Columns = Record<'beta' | 'lower' | 'upper' | 'targets' | 'scores' | 'ridges', Float64Array>

/** The rows that SMO is still moving: a handle on assembly/active-set.ts, where its terms are explained. */
export class ActiveSet {
  readonly columns: Columns
  /** Each row's place in the whole set. */
  readonly places: Uint32Array
  private readonly readings: Float64Array

  private constructor(
    private readonly heap: Heap,
    private readonly address: Address,
    readonly count: number
  ) {
    const { buffer } = heap
    this.readings = new Float64Array(buffer, address, readingCount)
    const addresses = new Uint32Array(buffer, address + 8 * readingCount, 7)
    const column = (at: number): Float64Array => new Float64Array(buffer, addresses[at], count)
    this.columns = {
      beta: column(0),
      lower: column(1),
      upper: column(2),
      targets: column(3),
      scores: column(4),
      ridges: column(5)
    }
    this.places = new Uint32Array(buffer, addresses[6], count)
  }

  /** Some rows of a packing, whose kernel rows may take `cacheBytes`. */
  static over(
    { space, addresses, diagonal, errors }: Packing,
    rows: Int32Array,
    cacheBytes: number
  ): ActiveSet {
    const { heap } = space
    const rowBytes = heap.routines.kernelRowBytes(space.address, rows.length)
    const bytes = Math.max(16 * rowBytes, Math.min(cacheBytes, 2 * rows.length * rowBytes))
    const region = heap.allocate(bytes)
    // prettier-ignore
    const address = heap.routines.createActiveSet(
      space.address, addresses.byteOffset, diagonal.byteOffset, errors.byteOffset,
      heap.copy(rows), rows.length, region, bytes
    )
    return new ActiveSet(heap, address >>> 0, rows.length)
  }

  read(name: keyof typeof readings): number {
    return this.readings[readings[name]]
  }

  /** The largest KKT violation between any pair of these rows. */
  get violation(): number {
    return this.readings[readings.highestRise] - this.readings[readings.lowestFall]
  }

  /** The middle of the interval that the rows leave for it, or its one finite end. */
  get bias(): number {
    return this.heap.routines.biasOf(this.address)
  }

  setProgram(program: Program): void {
    const { targets, epsilon } = program
    const { lower, upper } = dualBounds(program)
    this.columns.ridges.set(ridgesOf(program))
    this.columns.lower.set(lower)
    this.columns.upper.set(upper)
    this.columns.targets.set(targets)
    this.readings[readings.epsilon] = epsilon
    this.readings[readings.sided] = 0
  }

  /** Whether, until the next program, steps keep the sum of each sign of β, and ε follows from the gradients. */
  keepSides(sided: boolean): void {
    this.readings[readings.sided] = Number(sided)
  }

  /** Call after any change to the columns from outside. */
  refresh(): void {
    this.heap.routines.refresh(this.address)
  }

  /** Brings `linear`, `quadratic`, `gap` and `noise` up to date. */
  sumUp(): this {
    this.heap.routines.sumUp(this.address)
    return this
  }

  /** SMO on a working set of at most `size` rows, then one update of every score. Returns the steps. */
  *round(size: number, tolerance: number, maxSteps: number): Resumable<number> {
    const { routines } = this.heap
    const steps = routines.round(this.address, size, tolerance, maxSteps)
    while (routines.applyQueue(this.address, 1)) yield
    yield
    return steps
  }

  /** Computes every score from β alone. */
  *rescore(keepRows: boolean): Resumable<void> {
    const { routines } = this.heap
    routines.queueAll(this.address)
    while (routines.applyQueue(this.address, Number(keepRows))) yield
  }

  /** Lists, for the whole set's `narrow`, the rows within `slack` of violating. Returns how many. */
  listContenders(whole: ActiveSet, slack: number): number {
    return this.heap.routines.listContenders(this.address, whole.address, slack)
  }

  narrow(contenders: number): ActiveSet {
    return new ActiveSet(this.heap, this.heap.routines.narrow(this.address) >>> 0, contenders)
  }

  widen(whole: ActiveSet): void {
    this.heap.routines.widen(this.address, whole.address)
  }
}

import { dualBounds, type Program, ridgesOf } from '../formulations/program'
import type { Resumable } from '../steps'
import type { Heap } from './heap'
import { type Address, toAddress, toFlag } from './module'
import type { Packing } from './packing'

/** This must equal `MAX_WORKING_SET` in assembly/smo.ts. */
export const maxWorkingSet = 1024
/** The minimum number of rows in the kernel cache, whatever its memory limit. */
const minCachedRows = 16

/** The positions of the f64s at the head of the class in assembly/active-set.ts, which describes them. */
const fieldIndexes = {
  maxUp: 0,
  minLow: 1,
  gain: 2,
  movedRows: 3,
  raisedRow: 4,
  loweredRow: 5,
  unclippedStep: 6,
  linear: 7,
  quadratic: 8,
  gap: 9,
  noise: 10,
  epsilon: 11,
  keepsSideSums: 12
}
const fieldCount = Object.keys(fieldIndexes).length

/** Views of the heap, with an entry for each active row. Their addresses follow the f64s, in this order. */
export type RowArrays = Record<'beta' | 'lower' | 'upper' | 'targets' | 'scores' | 'ridges', Float64Array>
const arrayCount = 6

/** The rows that SMO is still moving. This is a handle on assembly/active-set.ts, where the terms are explained. */
export class ActiveSet {
  readonly arrays: RowArrays
  private readonly fields: Float64Array

  private constructor(
    private readonly heap: Heap,
    private readonly address: Address,
    readonly count: number
  ) {
    const { buffer } = heap
    this.fields = new Float64Array(buffer, address, fieldCount)
    const addresses = new Uint32Array(buffer, address + 8 * fieldCount, arrayCount)
    const arrayAt = (index: number): Float64Array => new Float64Array(buffer, addresses[index], count)
    this.arrays = {
      beta: arrayAt(0),
      lower: arrayAt(1),
      upper: arrayAt(2),
      targets: arrayAt(3),
      scores: arrayAt(4),
      ridges: arrayAt(5)
    }
  }

  /** Creates the full set of some packed rows, whose kernel cache may take `cacheBytes`. */
  static create(packing: Packing, rows: Int32Array, cacheBytes: number): ActiveSet {
    const { space, addresses, diagonal, errors } = packing
    const { heap } = space
    const rowBytes = heap.routines.kernelRowBytes(space.address, rows.length)
    // Twice the kernel matrix leaves room for a shrunken set's cache beside it.
    const usefulBytes = 2 * rows.length * rowBytes
    const bytes = Math.max(minCachedRows * rowBytes, Math.min(cacheBytes, usefulBytes))
    const region = heap.allocate(bytes)
    // oxfmt-ignore
    const address = heap.routines.createActiveSet(
      space.address, addresses.byteOffset, diagonal.byteOffset, errors.byteOffset,
      heap.copy(rows), rows.length, region, bytes
    )
    return new ActiveSet(heap, toAddress(address), rows.length)
  }

  read(name: keyof typeof fieldIndexes): number {
    return this.fields[fieldIndexes[name]]
  }

  /** The largest KKT violation between any pair of these rows is m − M. */
  get violation(): number {
    return this.fields[fieldIndexes.maxUp] - this.fields[fieldIndexes.minLow]
  }

  /** The bias is the middle of the interval from m to M, or its one finite end. */
  get bias(): number {
    return this.heap.routines.currentBias(this.address)
  }

  /**
   * If true, steps preserve the sums of the positive and of the negative β, and ε follows from the gradients.
   * `setProgram` resets it.
   */
  get keepsSideSums(): boolean {
    return this.fields[fieldIndexes.keepsSideSums] !== 0
  }

  set keepsSideSums(keeps: boolean) {
    this.fields[fieldIndexes.keepsSideSums] = toFlag(keeps)
  }

  setProgram(program: Program): void {
    const { lower, upper } = dualBounds(program)
    this.arrays.ridges.set(ridgesOf(program))
    this.arrays.lower.set(lower)
    this.arrays.upper.set(upper)
    this.arrays.targets.set(program.targets)
    this.fields[fieldIndexes.epsilon] = program.epsilon
    this.keepsSideSums = false
  }

  /** Brings the violation and the bias up to date. Call it after any change to `arrays`. */
  refresh(): void {
    this.heap.routines.refresh(this.address)
  }

  /** Brings `linear`, `quadratic`, `gap` and `noise` up to date. */
  sumObjectives(): void {
    this.heap.routines.sumObjectives(this.address)
  }

  /** Runs SMO on a working set of at most `size` rows, and then updates every score. Returns the number of steps. */
  *runRound(size: number, tolerance: number, maxSteps: number): Resumable<number> {
    const steps = this.heap.routines.runRound(this.address, size, tolerance, maxSteps)
    while (this.applyQueuedChanges(true)) yield
    yield
    return steps
  }

  /** Computes every score from β alone. The kernel rows that this takes are cached if `keepRows` is set. */
  *rescore(keepRows: boolean): Resumable<void> {
    this.heap.routines.queueAll(this.address)
    while (this.applyQueuedChanges(keepRows)) yield
  }

  /** Lists, for the full set's `shrink`, the rows that are within `slack` of violating. Returns how many there are. */
  listCandidates(full: ActiveSet, slack: number): number {
    return this.heap.routines.listCandidates(this.address, full.address, slack)
  }

  /** Creates a set of just the candidates that were listed last. */
  shrink(candidateCount: number): ActiveSet {
    const address = this.heap.routines.shrink(this.address)
    return new ActiveSet(this.heap, toAddress(address), candidateCount)
  }

  /** Copies this shrunken set's β back to the full set. */
  unshrink(full: ActiveSet): void {
    this.heap.routines.unshrink(this.address, full.address)
  }

  /** Adds changes of β to the scores for a few milliseconds. Returns whether any are left. */
  private applyQueuedChanges(keepRows: boolean): boolean {
    return this.heap.routines.applyQueue(this.address, toFlag(keepRows)) !== 0
  }
}

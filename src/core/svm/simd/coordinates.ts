import { type Matrix, widthOf } from '../../numeric/matrix'
import type { SparseColumns } from '../../numeric/sparse'
import { dualBounds, type Program, ridgesOf } from '../formulations/program'
import { approximateCentre } from '../linear'
import type { Resumable } from '../steps'
import type { Heap } from './heap'
import { type Address, toAddress } from './module'
import { packSparse, type Records } from './space'

/** The number of rows that take a few milliseconds to visit. */
const rowsBetweenYields = 8192

/** The positions of the f64s at the head of the class in assembly/coordinate.ts, which describes them. */
const fieldIndexes = {
  bias: 0,
  sum: 1,
  penalty: 2,
  epsilon: 3,
  maxSlope: 4,
  minSlope: 5,
  steps: 6,
  active: 7
}

/** A matrix with sparse columns in the heap, with room for one θ. A thread's machines use it in turn. */
export interface SparseRows extends Records {
  heap: Heap
  /** The centre that is subtracted from the dense columns. Sparse columns are not centred. */
  origin: Float64Array
  cells: Address
  weights: Float64Array
}

export function packSparseRows(heap: Heap, matrix: Matrix, sparse: SparseColumns): SparseRows {
  const { rows, columns, values } = matrix
  const origin = approximateCentre(matrix)
  const cells = heap.numbers(values.length)
  const squaredNorms = heap.numbers(rows)
  for (let cell = 0; cell < values.length; cell++) {
    const centred = values[cell] - origin[cell % columns]
    cells[cell] = centred
    squaredNorms[Math.floor(cell / columns)] += centred ** 2
  }
  const weights = heap.numbers(widthOf(matrix) + 1)
  return { ...packSparse(heap, sparse, squaredNorms), heap, origin, cells: cells.byteOffset, weights }
}

/** One machine's β and θ during coordinate ascent. This is a handle on assembly/coordinate.ts. */
export class Coordinates {
  readonly beta: Float64Array
  readonly scores: Float64Array
  private readonly address: Address
  private readonly fields: Float64Array

  constructor(
    private readonly packed: SparseRows,
    program: Program
  ) {
    const { rows, targets, epsilon } = program
    const { lower, upper } = dualBounds(program)
    const { heap, cells, addresses, squaredNorms, origin, weights } = packed
    this.beta = heap.numbers(rows.length)
    this.scores = heap.numbers(rows.length)
    // oxfmt-ignore
    const address = heap.routines.createAscent(
      cells, addresses.byteOffset, squaredNorms.byteOffset, origin.length, weights.byteOffset,
      rows.length, heap.copy(rows), heap.copy(targets), heap.copy(lower), heap.copy(upper),
      heap.copy(ridgesOf(program)), this.beta.byteOffset
    )
    this.address = toAddress(address)
    this.fields = new Float64Array(heap.buffer, this.address, fieldIndexes.active + 1)
    this.write('epsilon', epsilon)
    weights.fill(0)
  }

  read(name: keyof typeof fieldIndexes): number {
    return this.fields[fieldIndexes[name]]
  }

  write(name: keyof typeof fieldIndexes, value: number): void {
    this.fields[fieldIndexes[name]] = value
  }

  /**
   * Visits each active row once, in a random order. A row becomes inactive if its slope presses it against its
   * bound by more than `slack`.
   */
  *pass(slack: number): Resumable<void> {
    const { routines } = this.packed.heap
    routines.shuffleActive(this.address)
    let cursor = routines.visitRows(this.address, 0, rowsBetweenYields, slack)
    while (cursor < this.read('active')) {
      yield
      cursor = routines.visitRows(this.address, cursor, rowsBetweenYields, slack)
    }
  }

  /** Sums θ from β alone, and then every score. */
  *rescore(): Resumable<void> {
    const { heap, weights } = this.packed
    const count = this.beta.length
    weights.fill(0)
    for (let from = 0; from < count; from += rowsBetweenYields) {
      heap.routines.addToWeights(this.address, from, Math.min(count, from + rowsBetweenYields))
      yield
    }
    this.scoreAll()
  }

  /** Computes every score from the current θ. */
  scoreAll(): void {
    this.packed.heap.routines.scoreProgramRows(this.address, 0, this.beta.length, this.scores.byteOffset)
  }
}

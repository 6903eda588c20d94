import { type Matrix, widthOf } from '../../numeric/matrix'
import type { SparseColumns } from '../../numeric/sparse'
import { dualBounds, type Program, ridgesOf } from '../formulations/program'
import { middleOf } from '../linear'
import type { Resumable } from '../steps'
import type { Heap } from './heap'
import type { Address } from './module'
import { packSparse, type Records } from './space'

/** A few milliseconds' worth. */
const rowsAtOnce = 8192

// The head of the class in assembly/coordinate.ts.
const readings = { bias: 0, sum: 1, penalty: 2, epsilon: 3, highest: 4, lowest: 5, steps: 6, active: 7 }

/** A matrix with sparse columns in the heap, with room for one θ. A thread's machines use it in turn. */
export interface SparseRows extends Records {
  heap: Heap
  /** The dense columns are measured from here, and the sparse ones from 0. */
  origin: Float64Array
  cells: Address
  weights: Float64Array
}

export function packSparseRows(heap: Heap, matrix: Matrix, sparse: SparseColumns): SparseRows {
  const { rows, columns, values } = matrix
  const origin = middleOf(matrix)
  const cells = heap.numbers(values.length)
  const squaredNorms = heap.numbers(rows)
  for (let cell = 0; cell < values.length; cell++)
    squaredNorms[Math.floor(cell / columns)] += (cells[cell] = values[cell] - origin[cell % columns]) ** 2
  const weights = heap.numbers(widthOf(matrix) + 1)
  return { ...packSparse(heap, sparse, squaredNorms), heap, origin, cells: cells.byteOffset, weights }
}

/** One machine's β and θ: a handle on assembly/coordinate.ts. */
export class Coordinates {
  readonly beta: Float64Array
  readonly scores: Float64Array
  private readonly address: Address
  private readonly readings: Float64Array

  constructor(
    private readonly packed: SparseRows,
    program: Program
  ) {
    const { rows, targets, epsilon } = program
    const { lower, upper } = dualBounds(program)
    const { heap, cells, addresses, squaredNorms, origin, weights } = packed
    this.beta = heap.numbers(rows.length)
    this.scores = heap.numbers(rows.length)
    // prettier-ignore
    this.address = heap.routines.createAscent(
      cells, addresses.byteOffset, squaredNorms.byteOffset, origin.length, weights.byteOffset,
      rows.length, heap.copy(rows), heap.copy(targets), heap.copy(lower), heap.copy(upper),
      heap.copy(ridgesOf(program)), this.beta.byteOffset
    ) >>> 0
    this.readings = new Float64Array(heap.buffer, this.address, readings.active + 1)
    this.write('epsilon', epsilon)
    weights.fill(0)
  }

  read(name: keyof typeof readings): number {
    return this.readings[readings[name]]
  }

  write(name: keyof typeof readings, value: number): void {
    this.readings[readings[name]] = value
  }

  /** Visits each active row once. */
  *pass(slack: number): Resumable<void> {
    const { routines } = this.packed.heap
    routines.shuffleActive(this.address)
    for (let at = 0; (at = routines.visitRows(this.address, at, rowsAtOnce, slack)) < this.read('active');)
      yield
  }

  /** Sums θ from β alone, and then every score. */
  *rescore(): Resumable<void> {
    const { heap, weights } = this.packed
    const count = this.beta.length
    weights.fill(0)
    for (let from = 0; from < count; from += rowsAtOnce)
      yield void heap.routines.addToWeights(this.address, from, Math.min(count, from + rowsAtOnce))
    this.scoreAll()
  }

  scoreAll(): void {
    this.packed.heap.routines.scorePlaces(this.address, 0, this.beta.length, this.scores.byteOffset)
  }
}

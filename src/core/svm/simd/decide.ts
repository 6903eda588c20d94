import { cellsPerRow, type Matrix, matrixRows } from '../../numeric/matrix'
import type { Work } from '../../work'
import { isRadial, kernelValueCost } from '../kernel'
import { scoreByWeights } from '../linear'
import type { Resumable } from '../steps'
import type { Scorable } from '../svm'
import { Heap } from './heap'
import type { Address } from './module'
import { type Packing, packRows } from './packing'
import { panelRows, panelsFor, type Space } from './space'
import { keepsWeights, type RowScorer, sparseLinearScorer } from './sparse-scorer'

/** Models whose scores single precision would move by more than this are scored in double. */
const allowedNoise = 5e-5
const keptBytes = 128 * 2 ** 20
/** The kernel values of one block of rows against every vector should stay in the processor's cache. */
const blockBytes = 2 ** 19
/** A lone machine meets so many of its vectors at a time, which keeps that true of any number. */
const vectorsAtOnce = 256
/** The scores of so many machines fill a line of that cache, and are written together. */
const machinesAtOnce = 8

let heap: Heap | undefined
/** For each model, its scorers with and without category codes. They live in `heap`. */
let scorers = new WeakMap<Scorable, Map<boolean, RowScorer>>()

/** Every machine's score for every row: the score of (row, machine) is at `row * machines + machine`. */
export function decide(
  svm: Scorable,
  matrix: Matrix,
  scores: Float64Array = new Float64Array(matrix.rows * svm.machines.length)
): Float64Array {
  if (svm.machines.every(({ weights }) => weights)) scoreByWeights(svm.machines, matrix, scores)
  else scorerFor(svm, matrix).score(matrix, scores)
  return scores
}

/** Rows that are made a batch at a time, so that no matrix need hold them all. */
export interface LazyRows {
  rows: number
  batch(first: number, most: number): Matrix
}

/** Multiply-adds in a batch: a few hundredths of a second, so that a cancel is heard promptly. */
const BATCH_OPERATIONS = 2e8
const BATCH_CELLS = 2 ** 21

/** Roughly the multiply-adds that scoring one row takes. */
export function scoringCost(svm: Scorable): number {
  const { kernel, machines, vectors } = svm
  if (kernel.kind !== 'linear') return Math.max(1, vectors.rows) * (kernelValueCost(vectors) + 20)
  const byVectors = vectors.sparse && vectors.rows > 0 && !keepsWeights(svm)
  return (byVectors ? vectors.rows : machines.length) * (cellsPerRow(vectors) + 20)
}

/** At least one batch, even of no rows. */
function* batchesOf(svm: Scorable, source: Matrix | LazyRows): Generator<[first: number, batch: Matrix]> {
  const byCells = BATCH_CELLS / (cellsPerRow(svm.vectors) + svm.machines.length)
  const size = Math.max(
    svm.vectors.sparse ? panelRows : 64,
    Math.floor(Math.min(BATCH_OPERATIONS / scoringCost(svm), byCells))
  )
  for (let first = 0; first === 0 || first < source.rows; first += size)
    yield [first, 'batch' in source ? source.batch(first, size) : matrixRows(source, first, size)]
}

/** As `decide`, for any number of rows. `take` gets each batch's scores, its first row and its rows. */
export async function scoreInBatches(
  svm: Scorable,
  source: Matrix | LazyRows,
  work: Work,
  take: (scores: Float64Array, first: number, batch: Matrix) => void
): Promise<void> {
  for (const [first, batch] of batchesOf(svm, source)) {
    if (first > 0) work.report({ message: 'Scoring rows', fraction: first / source.rows })
    await work.checkpoint()
    take(decide(svm, batch), first, batch)
  }
}

export async function scoreMatrix(svm: Scorable, matrix: Matrix, work: Work): Promise<Float64Array> {
  const all = new Float64Array(matrix.rows * svm.machines.length)
  await scoreInBatches(svm, matrix, work, (scores, first) => all.set(scores, first * svm.machines.length))
  return all
}

/** The same within a solver's thread, which has steps in place of a `Work`. */
export function* scoreInSteps(svm: Scorable, matrix: Matrix): Resumable<Float64Array> {
  const all = new Float64Array(matrix.rows * svm.machines.length)
  for (const [first, batch] of batchesOf(svm, matrix))
    yield all.set(decide(svm, batch), first * svm.machines.length)
  return all
}

function scorerFor(svm: Scorable, matrix: Matrix): RowScorer {
  const coded = matrix.oneHotBlocks.length > 0
  const known = scorers.get(svm)?.get(coded)
  if (known) return known
  heap ??= new Heap()
  if (heap.top > keptBytes) {
    heap.reset()
    scorers = new WeakMap()
  }
  const { kernel, vectors } = svm
  const scorer =
    kernel.kind === 'linear' && vectors.sparse
      ? sparseLinearScorer(heap, svm, vectors.sparse)
      : new Scorer(heap, svm, coded ? vectors : { ...vectors, oneHotBlocks: [] })
  scorers.set(svm, (scorers.get(svm) ?? new Map<boolean, RowScorer>()).set(coded, scorer))
  return scorer
}

/** The precision depends on the model alone, so that a row's score never depends on its batch. */
function packVectors(heap: Heap, { kernel, machines }: Scorable, vectors: Matrix): Packing {
  // Only distances are the same from any origin; and only they stay in range for any row to come.
  if (!isRadial(kernel.kind)) return packRows(heap, vectors, { kernel, precision: 'double', centred: false })
  const bottom = heap.top
  const packing = packRows(heap, vectors, { kernel, precision: 'single', centred: true })
  const { errors } = packing
  const isQuiet = ({ vectors, coefficients }: Scorable['machines'][number]): boolean =>
    coefficients.reduce((sum, beta, at) => sum + (beta * errors[vectors[at]]) ** 2, 0) <= allowedNoise ** 2
  if (machines.every(isQuiet)) return packing
  heap.top = bottom
  return packRows(heap, vectors, { kernel, precision: 'double', centred: true })
}

/** A model's vectors packed once, with room for their kernel values against one block of rows. */
class Scorer implements RowScorer {
  private readonly space: Space
  private readonly centres: Uint32Array
  private readonly kernelRows: Uint32Array
  private readonly blockRows: number
  private readonly sums: Float64Array
  private readonly machines: { rows: Address; weights: Address; count: number; bias: number }[]

  constructor(
    private readonly heap: Heap,
    svm: Scorable,
    vectors: Matrix
  ) {
    const { space, addresses } = packVectors(heap, svm, vectors)
    this.space = space
    const lone = svm.machines.length === 1 ? svm.machines[0] : null
    this.centres = lone ? heap.words(lone.vectors.length) : addresses
    lone?.vectors.forEach((vector, at) => (this.centres[at] = addresses[vector]))
    const held = lone ? Math.min(vectorsAtOnce, lone.vectors.length) : vectors.rows
    const fitting = Math.floor(blockBytes / (held * space.valueBytes * panelRows))
    this.blockRows = panelRows * Math.max(4, Math.min(16, fitting))
    this.sums = heap.numbers(machinesAtOnce * this.blockRows)
    this.kernelRows = heap.words(held)
    for (let vector = 0; vector < held; vector++)
      this.kernelRows[vector] = heap.allocate(this.blockRows * space.valueBytes)
    this.machines = svm.machines.map(({ vectors, coefficients, bias }) => {
      const weights = heap.copy(coefficients)
      if (lone) return { rows: this.kernelRows.byteOffset, weights, count: vectors.length, bias }
      const rows = heap.words(vectors.length)
      for (let at = 0; at < rows.length; at++) rows[at] = this.kernelRows[vectors[at]]
      return { rows: rows.byteOffset, weights, count: vectors.length, bias }
    })
  }

  score(matrix: Matrix, scores: Float64Array): void {
    for (let first = 0; first < matrix.rows; first += this.blockRows) {
      const mark = this.heap.top
      const block = matrixRows(matrix, first, this.blockRows)
      this.scoreBlock(block, scores.subarray(first * this.machines.length))
      this.heap.top = mark
    }
  }

  private scoreBlock(block: Matrix, scores: Float64Array): void {
    const { space, centres, sums, machines, kernelRows, blockRows } = this
    const { fillRows, addRows } = this.heap.routines
    const panels = space.panels(space.records(block).addresses)
    const end = panelsFor(block.rows)
    if (machines.length === 1) {
      const [{ rows, weights, count, bias }] = machines
      sums.fill(bias, 0, blockRows)
      for (let first = 0; first < count; first += vectorsAtOnce) {
        const some = Math.min(vectorsAtOnce, count - first)
        fillRows(space.address, panels, 0, end, centres.byteOffset + 4 * first, rows, some)
        addRows(space.address, rows, weights + 8 * first, some, 0, end, sums.byteOffset)
      }
      return scores.set(sums.subarray(0, block.rows))
    }
    fillRows(space.address, panels, 0, end, centres.byteOffset, kernelRows.byteOffset, centres.length)
    for (let first = 0; first < machines.length; first += machinesAtOnce) {
      const some = Math.min(machinesAtOnce, machines.length - first)
      for (let at = 0; at < some; at++) {
        const { rows, weights, count, bias } = machines[first + at]
        sums.fill(bias, at * blockRows, (at + 1) * blockRows)
        addRows(space.address, rows, weights, count, 0, end, sums.byteOffset + 8 * at * blockRows)
      }
      for (let row = 0; row < block.rows; row++)
        for (let at = 0, to = row * machines.length + first; at < some; at++)
          scores[to + at] = sums[at * blockRows + row]
    }
  }
}

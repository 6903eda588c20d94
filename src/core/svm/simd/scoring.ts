// Scores rows with a fitted SVM, at once or in batches.
import { cellsPerRow, type Matrix, sliceMatrixRows } from '../../numeric/matrix'
import type { Work } from '../../work'
import { kernelValueCost } from '../kernel'
import { scoreByWeights } from '../linear'
import type { Resumable } from '../steps'
import type { ScoringModel } from '../svm'
import { Heap } from './heap'
import { KernelScorer } from './kernel-scorer'
import { panelRows } from './space'
import { keepsWeights, type RowScorer, sparseLinearScorer } from './sparse-scorer'

/** The memory limit for cached scorers. All are dropped when it is exceeded. */
const maxScorerBytes = 128 * 2 ** 20
/**
 * The target cost of a batch, in multiply-adds. That takes a few hundredths of a second, so a cancel is
 * noticed promptly.
 */
const maxBatchCost = 2e8
const maxBatchCells = 2 ** 21
const minDenseBatchRows = 64
/** The fixed cost of each kernel value or dot product in a score, in multiply-adds. */
const termOverhead = 20

let heap: Heap | undefined
/** Each model has a scorer for rows with category codes, and one for rows without. They live in `heap`. */
let scorers = new WeakMap<ScoringModel, Map<boolean, RowScorer>>()

/** Computes every machine's score f(x) for every row. The score of (row, machine) is at `row * machines + machine`. */
export function computeScores(
  svm: ScoringModel,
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
  batch(first: number, maxRows: number): Matrix
}

/** Estimates the multiply-adds that scoring one row takes. */
export function scoringCost(svm: ScoringModel): number {
  const { kernel, machines, vectors } = svm
  if (kernel.kind !== 'linear')
    return Math.max(1, vectors.rows) * (kernelValueCost(kernel, vectors) + termOverhead)
  const byVectors = vectors.sparse && vectors.rows > 0 && !keepsWeights(svm)
  return (byVectors ? vectors.rows : machines.length) * (cellsPerRow(vectors) + termOverhead)
}

/** Cuts the rows into batches. There is always at least one, even if it has no rows. */
function* batchesOf(svm: ScoringModel, source: Matrix | LazyRows): Generator<[first: number, batch: Matrix]> {
  const rowsByCells = maxBatchCells / (cellsPerRow(svm.vectors) + svm.machines.length)
  const rowsByCost = maxBatchCost / scoringCost(svm)
  const minRows = svm.vectors.sparse ? panelRows : minDenseBatchRows
  const size = Math.max(minRows, Math.floor(Math.min(rowsByCost, rowsByCells)))
  for (let first = 0; first === 0 || first < source.rows; first += size)
    yield [first, 'batch' in source ? source.batch(first, size) : sliceMatrixRows(source, first, size)]
}

/**
 * Scores any number of rows, with progress and checkpoints. `onBatch` gets each batch's scores, its first row
 * and its rows.
 */
export async function scoreInBatches(
  svm: ScoringModel,
  source: Matrix | LazyRows,
  work: Work,
  onBatch: (scores: Float64Array, first: number, batch: Matrix) => void
): Promise<void> {
  for (const [first, batch] of batchesOf(svm, source)) {
    if (first > 0) work.report({ message: 'Scoring rows', fraction: first / source.rows })
    await work.checkpoint()
    onBatch(computeScores(svm, batch), first, batch)
  }
}

/** Scores a matrix in batches, and returns all the scores. */
export async function scoreMatrix(svm: ScoringModel, matrix: Matrix, work: Work): Promise<Float64Array> {
  const allScores = new Float64Array(matrix.rows * svm.machines.length)
  await scoreInBatches(svm, matrix, work, (scores, first) =>
    allScores.set(scores, first * svm.machines.length)
  )
  return allScores
}

/** Scores a matrix in batches within a solver's thread, which yields between them because it has no `Work`. */
export function* scoreInSteps(svm: ScoringModel, matrix: Matrix): Resumable<Float64Array> {
  const allScores = new Float64Array(matrix.rows * svm.machines.length)
  for (const [first, batch] of batchesOf(svm, matrix)) {
    allScores.set(computeScores(svm, batch), first * svm.machines.length)
    yield
  }
  return allScores
}

function scorerFor(svm: ScoringModel, matrix: Matrix): RowScorer {
  const hasCodes = matrix.oneHotBlocks.length > 0
  const cached = scorers.get(svm)?.get(hasCodes)
  if (cached) return cached
  heap ??= new Heap()
  if (heap.top > maxScorerBytes) {
    heap.reset()
    scorers = new WeakMap()
  }
  const { kernel, vectors } = svm
  const scorer =
    kernel.kind === 'linear' && vectors.sparse
      ? sparseLinearScorer(heap, svm, vectors.sparse)
      : new KernelScorer(heap, svm, hasCodes ? vectors : { ...vectors, oneHotBlocks: [] })
  const modelScorers = scorers.get(svm) ?? new Map<boolean, RowScorer>()
  modelScorers.set(hasCodes, scorer)
  scorers.set(svm, modelScorers)
  return scorer
}

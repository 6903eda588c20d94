import type { Matrix } from '../numeric/matrix'
import { encoderFor } from '../features/encode'
import { decide } from '../svm/simd/decide'
import type { Table } from '../table/table'
import type { Work } from '../work'
import { interpret } from '../tasks/interpret'
import type { Predictor } from './model'
import { joinPredictions, type Predictions } from '../tasks/predictions'

/** Multiply-adds between checkpoints: a few hundredths of a second. */
const BATCH_OPERATIONS = 2e8
const BATCH_CELLS = 2 ** 21

export function predictMatrix(predictor: Predictor, matrix: Matrix): Predictions {
  return interpret(predictor, decide(predictor.svm, matrix))
}

/** How many rows to score at once so that a cancel is still heard promptly. */
export function batchRowsFor({ svm, preparation }: Predictor): number {
  const terms = svm.kernel.kind === 'linear' ? svm.machines.length : svm.vectors.rows
  const byTime = BATCH_OPERATIONS / (Math.max(1, terms) * (preparation.columns + 20))
  const byMemory = BATCH_CELLS / (preparation.columns + svm.machines.length)
  return Math.max(64, Math.floor(Math.min(byTime, byMemory)))
}

/** Predictions for `rows` of a table that has the model's features, in that order. */
export async function predictRows(
  predictor: Predictor,
  table: Table,
  rows: Int32Array,
  work: Work
): Promise<Predictions> {
  const encode = encoderFor(predictor.preparation, table)
  const batchRows = batchRowsFor(predictor)
  const batches = [predictMatrix(predictor, encode(rows.subarray(0, batchRows)))]
  for (let first = batchRows; first < rows.length; first += batchRows) {
    work.report({ message: 'Scoring rows', fraction: first / rows.length })
    await work.checkpoint()
    batches.push(predictMatrix(predictor, encode(rows.subarray(first, first + batchRows))))
  }
  return joinPredictions(batches)
}

import { encoderFor } from '../features/encode'
import { type LazyRows, scoreInBatches } from '../svm/simd/scoring'
import type { Table } from '../table/table'
import { joinPredictions, type Predictions } from '../tasks/predictions'
import { predictFromScores } from '../tasks/tasks'
import type { Work } from '../work'
import type { Predictor } from './model'

/**
 * Predicts `rows` of a table that has the model's features. Calls `take` with each batch, and where in `rows` it
 * starts.
 */
export function predictInBatches(
  predictor: Predictor,
  { table, rows }: { table: Table; rows: Int32Array },
  work: Work,
  take: (predictions: Predictions, scores: Float64Array, first: number) => void
): Promise<void> {
  const encode = encoderFor(predictor.preparation, table)
  const source: LazyRows = {
    rows: rows.length,
    batch: (first, size) => encode(rows.subarray(first, first + size))
  }
  return scoreInBatches(predictor.svm, source, work, (scores, first, prepared) => {
    take(predictFromScores(predictor, scores, prepared), scores, first)
  })
}

/** Predicts `rows`, in that order, of a table that has the model's features. */
export async function predictRows(
  predictor: Predictor,
  table: Table,
  rows: Int32Array,
  work: Work
): Promise<Predictions> {
  const batches: Predictions[] = []
  await predictInBatches(predictor, { table, rows }, work, (predictions) => batches.push(predictions))
  return joinPredictions(batches)
}

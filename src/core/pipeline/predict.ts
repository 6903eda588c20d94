import { encoderFor } from '../features/encode'
import { type LazyRows, scoreInBatches } from '../svm/simd/scoring'
import type { Table } from '../table/table'
import { joinPredictions, type Predictions } from '../tasks/predictions'
import { predictFromScores } from '../tasks/tasks'
import type { Work } from '../work'
import type { Predictor } from './model'

/** Predicts `rows`, in that order, of a table that has the model's features. */
export async function predictRows(
  predictor: Predictor,
  table: Table,
  rows: Int32Array,
  work: Work
): Promise<Predictions> {
  const encode = encoderFor(predictor.preparation, table)
  const source: LazyRows = {
    rows: rows.length,
    batch: (first, size) => encode(rows.subarray(first, first + size))
  }
  const batches: Predictions[] = []
  await scoreInBatches(predictor.svm, source, work, (scores, _first, prepared) => {
    batches.push(predictFromScores(predictor, scores, prepared))
  })
  return joinPredictions(batches)
}

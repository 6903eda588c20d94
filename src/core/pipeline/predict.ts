import { encoderFor } from '../features/encode'
import { type LazyRows, scoreInBatches } from '../svm/simd/decide'
import type { Table } from '../table/table'
import { joinPredictions, type Predictions } from '../tasks/predictions'
import { interpret } from '../tasks/tasks'
import type { Work } from '../work'
import type { Predictor } from './model'

/** Predictions for `rows` of a table that has the model's features, in that order. */
export async function predictRows(
  predictor: Predictor,
  table: Table,
  rows: Int32Array,
  work: Work
): Promise<Predictions> {
  const encode = encoderFor(predictor.preparation, table)
  const source: LazyRows = {
    rows: rows.length,
    batch: (first, most) => encode(rows.subarray(first, first + most))
  }
  const batches: Predictions[] = []
  await scoreInBatches(predictor.svm, source, work, (scores, _, batch) =>
    batches.push(interpret(predictor, scores, batch))
  )
  return joinPredictions(batches)
}

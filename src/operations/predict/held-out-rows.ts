import type { Fold } from '#core/evaluate/cross-validation'
import { orderOf } from '#core/explore/sort-rows'
import { type Predictions, takePredictions } from '#core/tasks/predictions'
import type { TestPredictions } from '#core/tasks/test-predictions'

/** Rows of the model's own table, each with a prediction from a fit that was not trained on it. */
export interface HeldOutRows {
  /** The row indexes, in ascending order. The other fields are in the same order. */
  rows: Int32Array
  predictions: Predictions
  /** The name of each row's split, such as "holdout" or "fold 3". */
  splits: string[]
}

/** Puts test predictions in the table's order. `folds` is null if they come from the holdout. */
export function heldOutRows(testPredictions: TestPredictions, folds: Fold[] | null): HeldOutRows {
  const order = orderOf(Float64Array.from(testPredictions.rows))
  const splits = folds?.flatMap(({ index, testedRows }) =>
    Array<string>(testedRows).fill(`fold ${index + 1}`)
  )
  return {
    rows: order.map((position) => testPredictions.rows[position]),
    predictions: takePredictions(testPredictions, order),
    splits: Array.from(order, (position) => splits?.[position] ?? 'holdout')
  }
}

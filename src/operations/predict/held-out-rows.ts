import type { Fold } from '#core/evaluate/cross-validation'
import { orderOf } from '#core/explore/sort-rows'
import { type Predictions, takePredictions } from '#core/tasks/predictions'
import type { TestPredictions } from '#core/tasks/test-predictions'

/** These are rows of a model's own table. Each was already predicted by a fit that had not seen it. */
export interface HeldOutRows {
  /** The rows ascend, and the other fields follow their order. */
  rows: Int32Array
  predictions: Predictions
  /** Each row's split is named as "holdout" or "fold 3". */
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

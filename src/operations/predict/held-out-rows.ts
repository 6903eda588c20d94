import type { Fold } from '#core/evaluate/cross-validation'
import { orderOf } from '#core/explore/sort-rows'
import { type Predictions, takePredictions } from '#core/tasks/predictions'
import type { TestPredictions } from '#core/tasks/test-predictions'

/** Rows of a model's own table, each already predicted by a fit that had not seen it. */
export interface HeldOutRows {
  /** Ascending. The rest is in the same order. */
  rows: Int32Array
  predictions: Predictions
  /** "holdout", "fold 3". */
  splits: string[]
}

/** `folds` is null for the holdout. */
export function heldOutRows(tested: TestPredictions, folds: Fold[] | null): HeldOutRows {
  const order = orderOf(Float64Array.from(tested.rows))
  const splits = folds?.flatMap(({ index, testedRows }) =>
    Array<string>(testedRows).fill(`fold ${index + 1}`)
  )
  return {
    rows: order.map((position) => tested.rows[position]),
    predictions: takePredictions(tested, order),
    splits: Array.from(order, (position) => splits?.[position] ?? 'holdout')
  }
}

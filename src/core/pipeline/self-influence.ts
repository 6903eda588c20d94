import { encodeRows } from '../features/encode'
import { squaredDistancesFrom, wholeRow } from '../numeric/matrix'
import { type Model, tableRowOfVector } from './model'
import type { Table } from '../table/table'
import { findsOutliers, hasClasses } from '../tasks/by-task'
import type { Predictions } from '../tasks/predictions'
import { predictFromScores } from '../tasks/tasks'

/** A prepared row within this squared distance of a support vector is taken to be that vector. */
const SAME_ROW_DISTANCE = 1e-12

/**
 * Removes each support vector's contribution to its own score. When a model looks for unusual rows in the table
 * that it was fitted on, a support vector would otherwise look more usual just because it matches itself.
 * `table` is a batch that starts at row `firstRow` of the input. Other tasks' predictions are returned unchanged.
 */
export function withoutSelfInfluence(
  model: Model,
  table: Table,
  firstRow: number,
  predictions: Predictions
): Predictions {
  if (!findsOutliers(model.fittedTarget) || !hasClasses(predictions) || !predictions.scores)
    return predictions
  const { vectors, coefficients } = model.svm.machines[0]
  const batchRowOf = (position: number): number => tableRowOfVector(model, vectors[position]) - firstRow
  const positionsInBatch = Int32Array.from(vectors.keys()).filter(
    (position) => batchRowOf(position) >= 0 && batchRowOf(position) < table.rowCount
  )
  const prepared = encodeRows(model.preparation, table, positionsInBatch.map(batchRowOf))
  const scores = predictions.scores.slice()
  positionsInBatch.forEach((position, index) => {
    const distanceToVector = squaredDistancesFrom(model.svm.vectors, wholeRow(prepared, index))
    if (distanceToVector(vectors[position]) < SAME_ROW_DISTANCE)
      scores[batchRowOf(position)] -= coefficients[position]
  })
  return predictFromScores(model, scores)
}

import { encodeRows } from '../features/encode'
import { distancesFrom, wholeRow } from '../numeric/matrix'
import { type Model, tableRowOfVector } from '../pipeline/model'
import type { Table } from '../table/table'
import { findsOutliers, hasClasses } from '../tasks/by-task'
import type { Predictions } from '../tasks/predictions'
import { interpret } from '../tasks/tasks'

/**
 * A model that screens the table it was fitted on would find each support vector the more usual for being one. So
 * one that turns up in its own row is scored without itself. `table` holds the rows from `firstRow` on.
 */
export function withoutOwnSupport(
  model: Model,
  table: Table,
  firstRow: number,
  predictions: Predictions
): Predictions {
  if (!findsOutliers(model.fittedTarget) || !hasClasses(predictions) || !predictions.scores)
    return predictions
  const [{ vectors, coefficients }] = model.svm.machines
  const rowOf = (place: number): number => tableRowOfVector(model, vectors[place]) - firstRow
  const places = Int32Array.from(vectors.keys()).filter(
    (place) => rowOf(place) >= 0 && rowOf(place) < table.rowCount
  )
  const prepared = encodeRows(model.preparation, table, places.map(rowOf))
  const scores = predictions.scores.slice()
  places.forEach((place, at) => {
    const isSame = distancesFrom(model.svm.vectors, wholeRow(prepared, at))(vectors[place]) < 1e-12
    if (isSame) scores[rowOf(place)] -= coefficients[place]
  })
  return interpret(model, scores)
}

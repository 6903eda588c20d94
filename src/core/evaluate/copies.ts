// Finds test rows that duplicate training rows, which make a model look better than it is.
import { countCopies } from '../defaults/copies'
import { identifiesRows } from '../defaults/exclusion'
import type { Split } from '../splits/split'
import { rowKeys, canTellRowsApart } from '../table/row-keys'
import { allRows, columnsNamed, type Table } from '../table/table'
import { errorOf, type Goal, metrics } from '../tasks/metrics'
import { takePredictions } from '../tasks/predictions'
import type { TestPredictions } from '../tasks/test-predictions'
import type { ScoreWarning } from './score-warnings'

/** A warning needs at least this share of the test rows to be copies. */
const NOTABLE_SHARE = 0.02
/** A warning also needs the error without the copies to exceed the error on all rows by this factor. */
const NOTABLE_ERROR_RATIO = 1.05

/**
 * Returns a flag for each test row, split after split: true if the training rows of its split contain a copy of it.
 * Rows are compared on the model's features. If different rows could match on the features by chance, they are compared
 * on all columns except identifiers.
 */
export function findCopies(table: Table, features: string[], splits: Split[]): boolean[] {
  let columns = columnsNamed(table, features)
  if (!canTellRowsApart(columns, splits[splits.length - 1].train))
    columns = table.columns.filter((column) => !identifiesRows(table, column))
  if (countCopies(columns, table.rowCount) === 0)
    return splits.flatMap(({ test }) => Array.from(test, () => false))

  const keys = rowKeys(columns, allRows(table.rowCount))
  return splits.flatMap(({ train, test }) => {
    const unmatched = new Set(Array.from(test, (row) => keys[row]))
    for (const row of train) unmatched.delete(keys[row])
    return Array.from(test, (row) => !unmatched.has(keys[row]))
  })
}

/** Returns a warning if the copies among the test rows make the goal metric optimistic. */
export function copiesWarning(tested: TestPredictions, isCopy: boolean[], goal: Goal): ScoreWarning | null {
  const others = allRows(isCopy.length).filter((at) => !isCopy[at])
  const count = isCopy.length - others.length
  if (count < Math.max(2, NOTABLE_SHARE * isCopy.length)) return null
  if (others.length === 0) return { code: 'copied-rows', count, metricWithoutCopies: null }

  const metricOnAll = metrics[goal].compute(tested)
  const metricWithoutCopies = metrics[goal].compute(takePredictions(tested, others))
  const mayFlatter =
    metricOnAll === null ||
    metricWithoutCopies === null ||
    errorOf(goal, metricWithoutCopies) > NOTABLE_ERROR_RATIO * errorOf(goal, metricOnAll)
  return mayFlatter ? { code: 'copied-rows', count, metricWithoutCopies } : null
}

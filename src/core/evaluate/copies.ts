import { countCopies } from '../defaults/copies'
import { identifiesRows } from '../defaults/exclusion'
import type { Split } from '../splits/split'
import { rowKeys, tellsRowsApart } from '../table/row-keys'
import { allRows, type Column, columnsNamed, type Table } from '../table/table'
import { errorOf, type Goal, metrics } from '../tasks/metrics'
import { takePredictions } from '../tasks/predictions'
import type { TestPredictions } from '../tasks/test-predictions'
import type { ScoreWarning } from './score-warnings'

/** Copies flatter from this share of the tested rows, if the others' error in the goal is this many times the whole's. */
const NOTABLE_COPIES = 0.02
const NOTABLE_FLATTERY = 1.05

/**
 * For each split's tested rows, end to end, whether its training rows hold a copy. A model sees only its features,
 * so those are compared. Where they could agree by chance, the whole record must, but for what merely names it.
 */
export function copiesAmong(table: Table, features: string[], splits: Split[]): boolean[] {
  const record = (): Column[] => table.columns.filter((column) => !identifiesRows(table, column))
  const used = columnsNamed(table, features)
  const columns = tellsRowsApart(used, splits[splits.length - 1].train) ? used : record()
  if (countCopies(columns, table.rowCount) === 0)
    return splits.flatMap(({ test }) => Array.from(test, () => false))
  const keys = rowKeys(columns, allRows(table.rowCount))
  return splits.flatMap(({ train, test }) => {
    const unmatched = new Set(Array.from(test, (row) => keys[row]))
    for (const row of train) unmatched.delete(keys[row])
    return Array.from(test, (row) => !unmatched.has(keys[row]))
  })
}

/** Null unless the copies among the tested rows flatter the model. */
export function flatteringCopies(
  tested: TestPredictions,
  copied: boolean[],
  goal: Goal
): ScoreWarning | null {
  const others = allRows(copied.length).filter((at) => !copied[at])
  const count = copied.length - others.length
  if (count < Math.max(2, NOTABLE_COPIES * copied.length)) return null
  if (others.length === 0) return { code: 'copied-rows', count, without: null }
  const [whole, without] = [tested, takePredictions(tested, others)].map((rows) => metrics[goal].of(rows))
  return whole === null ||
    without === null ||
    errorOf(goal, without) > NOTABLE_FLATTERY * errorOf(goal, whole)
    ? { code: 'copied-rows', count, without }
    : null
}

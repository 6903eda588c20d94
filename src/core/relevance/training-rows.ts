import { sampleRows, seededRandom } from '../numeric/random'
import type { Table } from '../table/table'
import { byTask } from '../tasks/by-task'
import { countByClass, refuseWithoutTarget, type Target } from '../tasks/target'

/** The rows in which columns may be compared with the target. They never include the holdout. */
export interface TrainingRows {
  table: Table
  target: Target
  rows: Int32Array
}

const MIN_ROWS_PER_CLASS = 10

/**
 * Samples about `size` rows. Each class is limited to an equal share of `size`, so that rare classes are well
 * represented.
 */
export function evenSample({ target, rows }: TrainingRows, size: number): Int32Array {
  const random = seededRandom(0, 'even sample')
  return byTask(target, {
    regress: () => sampleRows(rows, size, random),
    classify(classTarget) {
      const rowsLeft = countByClass(classTarget, rows)
      const evenShare = Math.max(MIN_ROWS_PER_CLASS, Math.floor(size / rowsLeft.length))
      const stillWanted = rowsLeft.map(() => evenShare)
      // This is selection sampling: a row is taken with the probability stillWanted / rowsLeft of its class.
      return rows.filter((row) => {
        const label = classTarget.labels[row]
        const isTaken = random() * rowsLeft[label] < stillWanted[label]
        rowsLeft[label]--
        if (isTaken) stillWanted[label]--
        return isTaken
      })
    },
    outliers: refuseWithoutTarget
  })
}

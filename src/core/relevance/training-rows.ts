import { sampleRows, seededRandom } from '../numeric/random'
import type { Table } from '../table/table'
import { byTask } from '../tasks/by-task'
import { countByClass, noTarget, type Target } from '../tasks/target'

/** The rows that may be looked at beside a target: never the holdout. */
export interface TrainingRows {
  table: Table
  target: Target
  rows: Int32Array
}

/** About `size` of the rows, in which no class has more than an even share, so that rare ones count. */
export function evenSample({ target, rows }: TrainingRows, size: number): Int32Array {
  const random = seededRandom(0, 'even sample')
  return byTask(target, {
    outliers: noTarget,
    regress: () => sampleRows(rows, size, random),
    classify(classes) {
      const unseen = countByClass(classes, rows)
      const wanted = unseen.map(() => Math.max(10, Math.floor(size / unseen.length)))
      return rows.filter((row) => {
        const label = classes.labels[row]
        const taken = random() * unseen[label]-- < wanted[label]
        if (taken) wanted[label]--
        return taken
      })
    }
  })
}

import { sampleRows, seededRandom } from '../numeric/random'
import type { TrainingRows } from '../relevance/training-rows'
import { type Column, hasLevels } from '../table/table'
import { CODE_NAME, namesSubject, wordsOf } from './column-names'
import { holdsWholeNumbers } from './exclusion'
import { type Series, targetSeries } from './group-effects'

const MOST_ROWS = 20_000
/** Of a wide table's whole-number columns, only so many are tested, besides those whose name is a hint. */
const MOST_NUMBER_COLUMNS = 60

/** A sample of the training rows, on which columns are judged beside the target. */
export interface Evidence extends TrainingRows {
  series: Series
  /** The columns that are plain features by their own values. */
  usable: Column[]
}

export function evidenceFrom({ table, target, rows }: TrainingRows, usable: Column[]): Evidence {
  const sample = sampleRows(rows, MOST_ROWS, seededRandom(0, 'defaults'))
  return { table, target, rows: sample, series: targetSeries(target, sample), usable }
}

/** Those of the columns whose cells could be labels: levels, or whole numbers. */
export function possibleLabels(columns: Column[]): Column[] {
  const read = columns.filter(({ computed }) => !computed)
  const numbers = read
    .filter(holdsWholeNumbers)
    .filter(
      ({ name }, place) => place < MOST_NUMBER_COLUMNS || namesSubject(name) || CODE_NAME.test(wordsOf(name))
    )
  return [...read.filter(hasLevels), ...numbers]
}

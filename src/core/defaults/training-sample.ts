// The sample on which the defaults compare columns with the target.
import { sampleRows, seededRandom } from '../numeric/random'
import type { TrainingRows } from '../relevance/training-rows'
import { type Column, hasLevels } from '../table/table'
import { CODE_NAME, namesSubject, wordsOf } from './column-names'
import { holdsWholeNumbers } from './exclusion'
import { type Series, seriesOfTarget } from './group-effects'

const MAX_ROWS = 20_000
/** Of a wide table's whole-number columns, only this many are tested, besides those whose name is a hint. */
const MAX_NUMBER_COLUMNS = 60

export interface TrainingSample extends TrainingRows {
  /** The target in the sample's rows. */
  targetSeries: Series
  /** The columns that are plain features, as far as is known yet. */
  features: Column[]
}

export function sampleTrainingRows(
  { table, target, rows }: TrainingRows,
  features: Column[]
): TrainingSample {
  const sample = sampleRows(rows, MAX_ROWS, seededRandom(0, 'defaults'))
  return { table, target, rows: sample, targetSeries: seriesOfTarget(target, sample), features }
}

/** Those of the columns whose cells could be labels, because they are levels or whole numbers. A formula's never are. */
export function possibleLabels(columns: Column[]): Column[] {
  const fromFile = columns.filter(({ computed }) => !computed)
  const numbers = fromFile
    .filter(holdsWholeNumbers)
    .filter(
      ({ name }, index) => index < MAX_NUMBER_COLUMNS || namesSubject(name) || CODE_NAME.test(wordsOf(name))
    )
  return [...fromFile.filter(hasLevels), ...numbers]
}

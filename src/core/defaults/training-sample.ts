// The sample of training rows on which columns are compared with the target when defaults are chosen.
import { sampleRows, seededRandom } from '../numeric/random'
import type { TrainingRows } from '../relevance/training-rows'
import { type Column, hasLevels } from '../table/table'
import { CODE_NAME, namesSubject, wordsOf } from './column-names'
import { holdsWholeNumbers } from './exclusion'
import { type Series, seriesOfColumn, seriesOfTarget } from './group-effects'

const MAX_ROWS = 20_000
/** The maximum number of integer columns to test as labels. Columns whose names suggest labels are always tested. */
const MAX_NUMBER_COLUMNS = 60

export interface TrainingSample extends TrainingRows {
  /** The target in the sample's rows. */
  targetSeries: Series
  /** A column in the sample's rows. Each is computed once. */
  seriesOf(column: Column): Series
  /** The columns that are considered ordinary features so far. */
  features: Column[]
}

export function sampleTrainingRows(
  { table, target, rows }: TrainingRows,
  features: Column[]
): TrainingSample {
  const sample = sampleRows(rows, MAX_ROWS, seededRandom(0, 'defaults'))
  const seriesByColumn = new Map<Column, Series>()
  function seriesOf(column: Column): Series {
    const series = seriesByColumn.get(column) ?? seriesOfColumn(column, sample)
    seriesByColumn.set(column, series)
    return series
  }
  return { table, target, rows: sample, targetSeries: seriesOfTarget(target, sample), seriesOf, features }
}

/**
 * Returns the columns that could hold labels: columns with levels, and integer columns. Formula columns are skipped.
 */
export function possibleLabels(columns: Column[]): Column[] {
  const fromFile = columns.filter(({ computed }) => !computed)
  const numbers: Column[] = []
  for (const column of fromFile) {
    const { name } = column
    const isWanted =
      numbers.length < MAX_NUMBER_COLUMNS || namesSubject(name) || CODE_NAME.test(wordsOf(name))
    if (isWanted && holdsWholeNumbers(column)) numbers.push(column)
  }
  return [...fromFile.filter(hasLevels), ...numbers]
}

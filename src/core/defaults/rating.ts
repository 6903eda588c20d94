// Whether a target of a few whole numbers is a count or a rating, and so a number, or a set of numbered classes.
import { sampleRows, seededRandom } from '../numeric/random'
import { meanAndDeviation, meanOf } from '../numeric/statistics'
import { allRows, type Column, isMissing, type Table } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { naturalTask } from '../tasks/tasks'
import { anyWord, wordsOf } from './column-names'
import { exclusionOf } from './exclusion'
import { columnSeries, groupMeans, type Grouping, groupsByValue, groupSizes } from './group-effects'

const LEAST_MARKS = 4
const CLASS_WORD = anyWord('labels? class(es)? digit type code category cluster')
const MOST_ROWS = 5000
const MOST_COLUMNS = 50
const LEAST_SUBJECTS_PER_MARK = 5

/** Of the variance of a series, the shares that lie between the marks and along a straight line through them, less chance. */
function explainedShares(values: Float64Array, grouping: Grouping): { between: number; linear: number } {
  const { mean, deviation } = meanAndDeviation(values)
  const total = values.length * deviation ** 2
  if (!(total > 0)) return { between: 0, linear: 0 }
  const sizes = groupSizes(grouping)
  const middle = meanOf(grouping.groupOf)
  let squares = 0
  let products = 0
  let spread = 0
  groupMeans(values, grouping).forEach((markMean, mark) => {
    squares += sizes[mark] * (markMean - mean) ** 2
    products += sizes[mark] * (markMean - mean) * (mark - middle)
    spread += sizes[mark] * (mark - middle) ** 2
  })
  return {
    between: squares / total - (grouping.count - 1) / values.length,
    linear: products ** 2 / spread / total - 1 / values.length
  }
}

/** The first row for each value of `column`. It is null unless all rows with the same value also have the same mark. */
function firstRowOfEachValue(column: Column, rows: Int32Array, marks: Grouping): Int32Array | null {
  const { groupOf, count } = groupsByValue(column, rows)
  const firstPlaces = new Int32Array(count).fill(-1)
  for (const [place, group] of groupOf.entries()) {
    if (group < 0) return null
    if (firstPlaces[group] < 0) firstPlaces[group] = place
    if (marks.groupOf[firstPlaces[group]] !== marks.groupOf[place]) return null
  }
  return firstPlaces.map((place) => rows[place]).sort()
}

/** One row for each subject or set of copies. Their repeated rows would make differences by chance look real. */
function independentRows(columns: Column[], target: Column, rows: Int32Array): Int32Array {
  const marks = groupsByValue(target, rows)
  let fewest = rows
  for (const column of columns) {
    const firstRows = firstRowOfEachValue(column, rows, marks)
    const areSubjects = firstRows && firstRows.length >= LEAST_SUBJECTS_PER_MARK * marks.count
    if (areSubjects && firstRows.length < fewest.length) fewest = firstRows
  }
  return fewest
}

/** False if the features clearly differ between the marks, and do not mostly rise or fall with them. */
function featuresFollowOrder(table: Table, column: Column): boolean {
  const known = allRows(table.rowCount).filter((row) => !isMissing(column, row))
  const stride = Math.ceil(table.columns.length / MOST_COLUMNS)
  const others = table.columns.filter((other, place) => place % stride === 0 && other !== column)
  const rows = independentRows(others, column, sampleRows(known, MOST_ROWS, seededRandom(0, 'rating')))
  const grouping = groupsByValue(column, rows)
  const shares = others
    .filter((other) => !exclusionOf(table, other))
    .flatMap((other) => columnSeries(other, rows))
    .map((values) => explainedShares(values, grouping))
  const between = shares.reduce((sum, share) => sum + share.between, 0)
  const linear = shares.reduce((sum, share) => sum + share.linear, 0)
  const chance = Math.sqrt(2 * (grouping.count - 1) * shares.length) / rows.length
  return between < 5 * chance || linear > 0.55 * between
}

/** True for a few whole numbers with hardly a hole between them, such as 0 to 8, whose order means something. */
export function isRating(table: Table, column: Column): boolean {
  if (column.type !== 'number' || !hasClasses({ task: naturalTask(column) })) return false
  const marks = [...new Set(column.values)].filter((mark) => !Number.isNaN(mark))
  // A count's last few values are rare, and may be far apart.
  const span = Math.max(...marks) - Math.min(...marks)
  if (marks.length < LEAST_MARKS || span > 2 * marks.length) return false
  return !CLASS_WORD.test(wordsOf(column.name)) && featuresFollowOrder(table, column)
}

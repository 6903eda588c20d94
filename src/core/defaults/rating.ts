// Decides whether a target with a few integer values is ordered (a count or a rating) or is a set of numbered classes.
// In this file, the target's distinct values are called grades.
import { sampleRows, seededRandom } from '../numeric/random'
import { meanAndDeviation, meanOf, sumOf } from '../numeric/statistics'
import { allRows, type Column, isMissing, type Table } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { naturalTask } from '../tasks/tasks'
import { anyWord, wordsOf } from './column-names'
import { exclusionOf } from './exclusion'
import { groupMeans, type SampleGroups, groupsByValue, seriesOfColumn } from './group-effects'

const CLASS_WORD = anyWord('labels? class(es)? digit type code category cluster')
const MIN_GRADES = 4
/**
 * The maximum ratio of the grades' range to their number. It exceeds 1 because the largest values of a count may be
 * far apart.
 */
const MAX_SPAN_PER_GRADE = 2
const MAX_ROWS = 5000
const MAX_COLUMNS = 50
const MIN_SUBJECTS_PER_GRADE = 5
/** The number of standard errors from which the features differ significantly between the grades. */
const CLEAR_DIFFERENCE = 5
/** The grades are ordered if a linear trend explains more than this share of the variance between them. */
const MIN_LINEAR_SHARE = 0.55

/**
 * Returns the share of a feature's variance that is explained by the grades as groups (`between`), and by a linear
 * trend in the grade (`linear`). The share expected by chance is subtracted from both.
 */
function explainedShares(values: Float64Array, grades: SampleGroups): { between: number; linear: number } {
  const { mean, deviation } = meanAndDeviation(values)
  const totalSquares = values.length * deviation ** 2
  if (!(totalSquares > 0)) return { between: 0, linear: 0 }
  const { sizes } = grades
  const meanGrade = meanOf(grades.groupOf)
  let betweenSquares = 0
  let crossProducts = 0
  let gradeSquares = 0
  for (const [grade, meanInGrade] of groupMeans(values, grades).entries()) {
    betweenSquares += sizes[grade] * (meanInGrade - mean) ** 2
    crossProducts += sizes[grade] * (meanInGrade - mean) * (grade - meanGrade)
    gradeSquares += sizes[grade] * (grade - meanGrade) ** 2
  }
  return {
    between: betweenSquares / totalSquares - (grades.count - 1) / values.length,
    linear: crossProducts ** 2 / gradeSquares / totalSquares - 1 / values.length
  }
}

/**
 * Returns the first row for each value of `column`, or null if a value is missing or occurs with more than one grade.
 */
function firstRowOfEachValue(column: Column, rows: Int32Array, grades: SampleGroups): Int32Array | null {
  const { groupOf, count } = groupsByValue(column, rows)
  const firstPositions = new Int32Array(count).fill(-1)
  for (const [position, group] of groupOf.entries()) {
    if (group < 0) return null
    if (firstPositions[group] < 0) firstPositions[group] = position
    if (grades.groupOf[firstPositions[group]] !== grades.groupOf[position]) return null
  }
  return firstPositions.map((position) => rows[position]).sort()
}

/** Keeps one row for each subject or set of copies, since repeated rows would make chance differences look real. */
function independentRows(columns: Column[], target: Column, rows: Int32Array): Int32Array {
  const grades = groupsByValue(target, rows)
  let fewest = rows
  for (const column of columns) {
    const firstRows = firstRowOfEachValue(column, rows, grades)
    const areSubjects = firstRows && firstRows.length >= MIN_SUBJECTS_PER_GRADE * grades.count
    if (areSubjects && firstRows.length < fewest.length) fewest = firstRows
  }
  return fewest
}

/** Returns false only if the features differ significantly between the grades, but not mainly along a linear trend. */
function featuresFollowOrder(table: Table, target: Column): boolean {
  const knownRows = allRows(table.rowCount).filter((row) => !isMissing(target, row))
  const stride = Math.ceil(table.columns.length / MAX_COLUMNS)
  const others = table.columns.filter((column, index) => index % stride === 0 && column !== target)
  const rows = independentRows(others, target, sampleRows(knownRows, MAX_ROWS, seededRandom(0, 'rating')))
  const grades = groupsByValue(target, rows)
  const shares = others
    .filter((column) => !exclusionOf(table, column))
    .flatMap((column) => seriesOfColumn(column, rows))
    .map((values) => explainedShares(values, grades))
  const between = sumOf(shares.map((share) => share.between))
  const linear = sumOf(shares.map((share) => share.linear))
  const standardError = Math.sqrt(2 * (grades.count - 1) * shares.length) / rows.length
  return between < CLEAR_DIFFERENCE * standardError || linear > MIN_LINEAR_SHARE * between
}

/** True for a column of a few nearly consecutive integers, such as 0 to 8, whose order is meaningful. */
export function isRating(table: Table, column: Column): boolean {
  if (column.type !== 'number' || !hasClasses({ task: naturalTask(column) })) return false
  const grades = [...new Set(column.values)].filter((grade) => !Number.isNaN(grade))
  const span = Math.max(...grades) - Math.min(...grades)
  if (grades.length < MIN_GRADES || span > MAX_SPAN_PER_GRADE * grades.length) return false
  return !CLASS_WORD.test(wordsOf(column.name)) && featuresFollowOrder(table, column)
}

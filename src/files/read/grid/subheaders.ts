// Finds the rows directly below a header that belong to it: ruled lines, units, types, and a survey's questions.
import { filledCells } from './grid'
import { levelColumns } from './header'
import { isRule, isValue, isWord, type TableSample } from './table-sample'

/** The maximum number of ruled lines and rows of units below a header. */
const MAX_SUBHEADERS = 3

/** Counts the leading `rows` that are ruled lines, units, types or survey questions, and so belong to the header. */
export function countSubheaders(sample: TableSample, names: string[], rows: string[][]): number {
  if (rows.length > 1 && isTypesRow(rows[0], rows.slice(1))) return isRolesRow(rows[1], rows.slice(2)) ? 2 : 1
  const count = rows.findIndex((row) => !isRule(row) && !isUnitsRow(sample, row))
  if (count === 0 && isSecondHeader(sample, names, rows)) return 1
  return count >= 0 && count <= MAX_SUBHEADERS ? count : 0
}

/** Matches the names of types in Orange, Weka, R, pandas and databases. */
const TYPE_NAME =
  /^<?(?:[cdst]|continuous|discrete|nominal|ordinal|categor(?:y|ical)|factor|fct|str(?:ing)?|text|n?(?:var)?char(?:acter)?(?:\(\d+\))?|chr|object|num(?:ber|eric)?|decimal|real|double|dbl|float\d*|(?:big)?int(?:eger|\d*)|long|bool(?:ean)?|logical|lgl|date(?:time)?|dttm|time(?:stamp)?)>?$/i
/** Matches the roles that Orange writes below the types. */
const ROLE = /^(?:(?:class|meta|ignore|weight|[cimw]|\w+=\S+) ?)+$/

function recursBelow(row: string[], column: number, below: string[][]): boolean {
  return below.some((other) => other[column]?.trim() === row[column].trim())
}

/** Whether each cell of a row names its column's type, or lists all of its levels. */
function isTypesRow(row: string[], rows: string[][]): boolean {
  const below = isRolesRow(rows[0], rows.slice(1)) ? rows.slice(1) : rows
  const filledColumns = [...row.keys()].filter((column) => row[column].trim() !== '')
  const listsLevels = (column: number): boolean => {
    const levels = row[column].trim().split(' ')
    return (
      levels.length > 1 && below.every((other) => !isWord(other[column]) || levels.includes(other[column]))
    )
  }
  const typedColumns = filledColumns.filter((column) => TYPE_NAME.test(row[column].trim()))
  if (typedColumns.length === 0 || filledColumns.length < Math.max(2, row.length / 2)) return false
  if (!filledColumns.every((column) => typedColumns.includes(column) || listsLevels(column))) return false
  // A letter such as d may be a level too, but hardly in most columns of the first row and never again.
  return filledColumns.filter((column) => recursBelow(row, column, below)).length < filledColumns.length / 2
}

function isRolesRow(row: string[], below: string[][]): boolean {
  const isRole = (cell: string, column: number): boolean =>
    ROLE.test(cell.trim()) && !recursBelow(row, column, below)
  return row.every((cell, column) => cell.trim() === '' || isRole(cell, column))
}

/** Whether a row holds units. A single word in a value column may be a typo, so more evidence is required. */
function isUnitsRow(sample: TableSample, row: string[]): boolean {
  const saysNoUnits = row.includes('') && filledCells(row).every((cell) => cell === '-')
  if (saysNoUnits) return true
  if (!sample.isAllNames(row)) return false
  const { valueColumns, wordColumns } = sample
  const units = valueColumns.filter((column) => isWord(row[column])).map((column) => row[column].trim())
  if (units.length >= 2 || /^[([].*[)\]]$/.test(units[0])) return true
  const isBlankOverWords = wordColumns.length > 0 && wordColumns.every((column) => !row[column]?.trim())
  return isBlankOverWords && /^\D{1,8}$/.test(units[0])
}

/** Whether the first of `rows` is a survey's second header row, with the text, type or options of each question. */
export function isSecondHeader(sample: TableSample, names: string[], rows: string[][]): boolean {
  const [row, ...below] = rows
  if (below.length < 2 || !isWord(names[0])) return false
  if (namesKindsOfAnswer(row, below)) return true
  if (row[0].trim() !== '') return asksQuestions(sample, row, below)
  // The row is blank in the first column, where a data row would have an ID or a time.
  const isFirstColumnFull = below.every((other) => other[0].trim() !== '')
  return isFirstColumnFull && listsOptions(names, row, below)
}

/** What SurveyMonkey writes below a question that has one answer. */
const KIND_OF_ANSWER = /^(?:open-ended )?response$/i

function namesKindsOfAnswer(row: string[], below: string[][]): boolean {
  const columns = [...row.keys()].filter((column) => KIND_OF_ANSWER.test(row[column].trim()))
  return columns.length > 0 && columns.every((column) => !recursBelow(row, column, below))
}

/** Whether `row` lists answer options. The header names such a question above its first option, and is then blank. */
function listsOptions(names: string[], row: string[], below: string[][]): boolean {
  const columns = [...row.keys()]
  const wordColumns = columns.filter((column) => isWord(row[column]))
  const valueColumns = columns.filter((column) => isValue(row[column]))
  const isUnnamed = (column: number): boolean => !names[column]?.trim()
  // Numbers are allowed only as the points of a rating scale, below a question's name or the blanks after it.
  const isPointOfScale = (column: number): boolean => isUnnamed(column) || names[column + 1] === ''
  if (!valueColumns.every(isPointOfScale)) return false

  const newWordCount = wordColumns.filter(
    (column) => !below.some((other) => other[column] === row[column])
  ).length
  let optionCount = wordColumns.filter(isUnnamed).length
  if (newWordCount > 0) optionCount += valueColumns.filter(isUnnamed).length
  return newWordCount + optionCount >= 2 && (optionCount > 0 || newWordCount === wordColumns.length)
}

/** A question must be longer than each of its answers by more than this factor. */
const QUESTION_LENGTH_RATIO = 1.5

/** Whether a row has no numbers or dates, and has a long phrase above each of several category columns. */
function asksQuestions(sample: TableSample, row: string[], below: string[][]): boolean {
  const columns = levelColumns(sample, below, 3)
  const isQuestion = (column: number): boolean =>
    /\S \S+ \S/.test(row[column] ?? '') &&
    below.every((other) => QUESTION_LENGTH_RATIO * (other[column]?.length ?? 0) < row[column].length)
  return columns.length >= 2 && columns.every(isQuestion) && !row.some(isValue)
}

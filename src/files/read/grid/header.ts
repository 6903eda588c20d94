// Decides whether a table's first row is a header, and whether the next rows also belong to the header. A "value" is a
// number or a date, and a "word" is any other text (see table-sample.ts).
import { scanDate } from '#core/table/parse-date'
import { isNumber, parseNumber } from '#core/table/parse-number'
import { filledCells } from './grid'
import { isRule, isValue, isWord, type TableSample } from './table-sample'

export interface HeaderVerdict {
  isHeader: boolean
  /** False if the user should check the decision. */
  isSure: boolean
}

/** Judges whether `row` names the columns of the rows `below` it. */
export function judgeHeader(sample: TableSample, row: string[], below: string[][]): HeaderVerdict {
  if (below.length === 0) {
    const isHeader = row.some(isWord) && (!row.some(isValue) || isSeries(sample, row))
    return { isHeader, isSure: true }
  }
  const { values, words } = sample.countOverValueColumns(row)
  const hasLevels = sample.countRecurringWords(row) > 0
  if (words > 0) {
    const isDataWithTypo = values > words && hasLevels
    return { isHeader: !isDataWithTypo, isSure: words >= values }
  }
  if (values === 0) return judgeAmongWords(sample, row, below)

  // The row has values in the value columns, so it can only be a header of years, dates or similar names.
  if (hasLevels) return { isHeader: false, isSure: false }
  const isOnlySeries = isSeries(sample, row) && !below.slice(0, 3).some((other) => isSeries(sample, other))
  const isHeader = isOnlySeries || differsInKind(sample, row, below) || isAboveCategories(sample, row, below)
  return { isHeader, isSure: false }
}

/** The word columns that have on average at least `rowsPerLevel` rows for each level. */
function levelColumns(sample: TableSample, rows: string[][], rowsPerLevel: number): number[] {
  return sample.wordColumns.filter((column) => {
    const levels = new Set(rows.map((row) => row[column]))
    return levels.size <= rows.length / rowsPerLevel
  })
}

const THREE_WORDS = /\S\s+\S+\s+\S/
const ONE_OR_TWO_WORDS = /^\s*\S+(?: \S+)?\s*$/

/**
 * Judges a row that has no numbers or dates to compare. Words that recur below it suggest data, and a short name above
 * a column of sentences suggests a header.
 */
function judgeAmongWords(sample: TableSample, row: string[], below: string[][]): HeaderVerdict {
  const recurring = sample.countRecurringWords(row)
  if (recurring > sample.wordColumns.length / 2) return { isHeader: false, isSure: false }

  const proseColumns = sample.wordColumns.filter((column) => {
    const sentences = below.filter((other) => THREE_WORDS.test(other[column] ?? ''))
    return sentences.length > below.length / 2
  })
  const isShortName = (cell = ''): boolean => ONE_OR_TWO_WORDS.test(cell) && !/[.!]/.test(cell)
  const hasNameOverProse = proseColumns.some((column) => isShortName(row[column]))
  // People's names and identifiers never recur, so only columns of levels count.
  const columns = levelColumns(sample, below, 2)
  const hasAllLevels = columns.length > 0 && sample.countRecurringWords(row, columns) === columns.length
  return {
    isHeader: hasNameOverProse || !hasAllLevels,
    isSure: recurring === 0 && (proseColumns.length === 0 || hasNameOverProse)
  }
}

/** The minimum length of a monotonic series that counts as column names, unless it is years or counts from 0. */
const MIN_SERIES_LENGTH = 8

/** Whether a row's numbers are column names, such as 2021, 2022, 2023, or 0, 1, 2 from pandas, or wavelengths. */
function isSeries(sample: TableSample, row: string[]): boolean {
  const cells = sample.valueColumns.map((column) => row[column] ?? '').filter(isValue)
  const numbers = cells.map((cell) => parseNumber(cell))
  const steps = numbers.slice(1).map((number, index) => number - numbers[index])
  const isMonotone = steps.every((step) => step > 0) || steps.every((step) => step < 0)
  if (!isMonotone) return false
  const areYears = numbers.every((number) => Number.isInteger(number) && number >= 1900 && number <= 2100)
  if (areYears) return numbers.length >= 2
  const countsFromZero = numbers[0] === 0 && steps.every((step) => step === 1)
  const hasUnnamedIndex = row[0] === ''
  if (countsFromZero) return numbers.length >= (hasUnnamedIndex ? 2 : 3)
  return numbers.length >= MIN_SERIES_LENGTH
}

const ROWS_COMPARED = 5

/** Whether a row has dates above columns of numbers, or ascending whole numbers above columns of fractions. */
function differsInKind({ valueColumns }: TableSample, row: string[], below: string[][]): boolean {
  const nextRows = below.slice(0, ROWS_COMPARED)
  const cellsBelow = (column: number): string[] => nextRows.map((other) => other[column] ?? '')
  const isDateOverNumbers = (column: number): boolean =>
    scanDate(row[column] ?? '') !== null && cellsBelow(column).every(isNumber)
  if (valueColumns.filter(isDateOverNumbers).length >= 2) return true

  const isWholeOverFractions = (column: number): boolean =>
    /^\s*\d+$/.test(row[column] ?? '') && cellsBelow(column).every((cell) => parseNumber(cell) % 1 !== 0)
  if (valueColumns.length < 3 || !valueColumns.every(isWholeOverFractions)) return false
  const numbers = valueColumns.map((column) => Number(row[column]))
  return numbers.slice(1).every((number, index) => number > numbers[index])
}

/** Whether every word column is a category with few levels, and the row has a word above each of them. */
function isAboveCategories(sample: TableSample, row: string[], below: string[][]): boolean {
  const { wordColumns } = sample
  if (wordColumns.length === 0 || !wordColumns.every((column) => isWord(row[column]))) return false
  return levelColumns(sample, below, 10).length === wordColumns.length
}

/** The maximum number of ruled lines and rows of units below a header. */
const MAX_SUBHEADERS = 3

/** Counts the leading `rows` that are ruled lines, units or survey questions, and so belong to the header. */
export function countSubheaders(sample: TableSample, names: string[], rows: string[][]): number {
  const count = rows.findIndex((row) => !isRule(row) && !isUnitsRow(sample, row))
  if (count === 0 && isSecondHeader(sample, names, rows)) return 1
  return count >= 0 && count <= MAX_SUBHEADERS ? count : 0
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
  if (row[0].trim() !== '') return asksQuestions(sample, row, below)
  // The row is blank in the first column, where a data row would have an ID or a time.
  const isFirstColumnFull = below.every((other) => other[0].trim() !== '')
  return isFirstColumnFull && listsOptions(names, row, below)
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

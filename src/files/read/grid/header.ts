// Whether a table's first row names its columns, and whether the rows just under it are still part of the header.
import { scanDate } from '#core/table/parse-date'
import { isNumber, parseNumber } from '#core/table/parse-number'
import { filledCells } from './grid'
import { isRule, isValue, isWord, type TableSample } from './table-sample'

export interface HeaderVerdict {
  isHeader: boolean
  /** It is false where the user should check. */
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

  // The row has values over values. Only years, dates and the like can then be names.
  if (hasLevels) return { isHeader: false, isSure: false }
  const isOnlySeries = isSeries(sample, row) && !below.slice(0, 3).some((other) => isSeries(sample, other))
  const isHeader = isOnlySeries || differsInKind(sample, row, below) || standsOverLevels(sample, row, below)
  return { isHeader, isSure: false }
}

/** The word columns whose levels have at least this many rows each, on average. */
function levelColumns(sample: TableSample, rows: string[][], rowsPerLevel: number): number[] {
  return sample.wordColumns.filter((column) => {
    const levels = new Set(rows.map((row) => row[column]))
    return levels.size <= rows.length / rowsPerLevel
  })
}

const THREE_WORDS = /\S\s+\S+\s+\S/
const ONE_OR_TWO_WORDS = /^\s*\S+(?: \S+)?\s*$/

/** With no numbers to go by, a row is data if it has levels that recur, and a sentence above other sentences. */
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

/** It takes this many numbers in steady order to pass for names, unless they are years or count from 0. */
const MIN_SERIES_LENGTH = 8

/** Whether a row's numbers are names such as 2021, 2022, 2023, or the 0, 1, 2 of pandas, or a spectrum's wavelengths. */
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

/** Whether a row has dates over numbers, or rising whole numbers over fractions. */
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

/** Whether every column of words repeats a few levels, and the row has a word of its own over each. */
function standsOverLevels(sample: TableSample, row: string[], below: string[][]): boolean {
  const { wordColumns } = sample
  if (wordColumns.length === 0 || !wordColumns.every((column) => isWord(row[column]))) return false
  return levelColumns(sample, below, 10).length === wordColumns.length
}

/** A header has at most this many rules and lines of units under it. */
const MAX_SUBHEADERS = 3

/** How many of the `rows` under the names are rules, units or questions, as loggers and survey tools write them. */
export function countSubheaders(sample: TableSample, names: string[], rows: string[][]): number {
  const count = rows.findIndex((row) => !isRule(row) && !isUnitsRow(sample, row))
  if (count === 0 && isSecondHeader(sample, names, rows)) return 1
  return count >= 0 && count <= MAX_SUBHEADERS ? count : 0
}

/** A single word over a column of values may be a typo, so it takes more to make a row of units. */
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

/** Whether the first of the `rows` under the names holds each question's text, kind or options, as in a survey. */
export function isSecondHeader(sample: TableSample, names: string[], rows: string[][]): boolean {
  const [row, ...below] = rows
  if (below.length < 2 || !isWord(names[0])) return false
  if (row[0].trim() !== '') return asksQuestions(sample, row, below)
  // The row has nothing in the first column, where every respondent has an id or a time.
  const isFirstColumnFull = below.every((other) => other[0].trim() !== '')
  return isFirstColumnFull && listsOptions(names, row, below)
}

/** A question with several options has its name over the first of them, and blanks over the others. */
function listsOptions(names: string[], row: string[], below: string[][]): boolean {
  const columns = [...row.keys()]
  const wordColumns = columns.filter((column) => isWord(row[column]))
  const valueColumns = columns.filter((column) => isValue(row[column]))
  const isUnnamed = (column: number): boolean => !names[column]?.trim()
  // The row's only numbers may be the points of a scale, under one name and the blanks after it.
  const isPointOfScale = (column: number): boolean => isUnnamed(column) || names[column + 1] === ''
  if (!valueColumns.every(isPointOfScale)) return false

  const newWords = wordColumns.filter(
    (column) => !below.some((other) => other[column] === row[column])
  ).length
  let options = wordColumns.filter(isUnnamed).length
  if (newWords > 0) options += valueColumns.filter(isUnnamed).length
  return newWords + options >= 2 && (options > 0 || newWords === wordColumns.length)
}

/** A question is this many times as long as any of its answers. */
const QUESTION_LENGTH_RATIO = 1.5

/** Whether a row has no value, and a long phrase over each of several columns of a few levels. */
function asksQuestions(sample: TableSample, row: string[], below: string[][]): boolean {
  const columns = levelColumns(sample, below, 3)
  const isQuestion = (column: number): boolean =>
    /\S \S+ \S/.test(row[column] ?? '') &&
    below.every((other) => QUESTION_LENGTH_RATIO * (other[column]?.length ?? 0) < row[column].length)
  return columns.length >= 2 && columns.every(isQuestion) && !row.some(isValue)
}

// Decides whether a table's first row is a header. A "value" is a number or a date,
// and a "word" is any other text (see table-sample.ts).
import { scanDate } from '#core/table/parse-date'
import { isNumber, parseNumber } from '#core/table/parse-number'
import { isValue, isWord, type TableSample } from './table-sample'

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
export function levelColumns(sample: TableSample, rows: string[][], rowsPerLevel: number): number[] {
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
  if (proseColumns.length > 0 && isLabelledText(sample, row, below, proseColumns))
    return { isHeader: false, isSure: false }
  // People's names and identifiers never recur, so only columns of levels count.
  const columns = levelColumns(sample, below, 2)
  const hasAllLevels = columns.length > 0 && sample.countRecurringWords(row, columns) === columns.length
  return {
    isHeader: hasNameOverProse || !hasAllLevels,
    isSure: recurring === 0 && (proseColumns.length === 0 || hasNameOverProse)
  }
}

const NAME_OF_TEXT =
  /^\W*(?:\w+[ _])?(?:te?xte?|message|msg|sms|e?-?mail|body|content|review|comment|description|sentence|tweet|post|title|headline|note|feedback|question|answer|summary)s?\W*$/i
const NAME_OF_LABEL = /label|class|categor|sentiment|target|topic|type|intent|tag|team|rating|status/i
const FOUR_WORDS = /\S(?:\s+\S+){3}/

/**
 * Whether a row is a text and its labels, like the rows below it. In a short file a label may never recur, so the text
 * must then read as a sentence. A question may be a survey's header.
 */
function isLabelledText(
  sample: TableSample,
  row: string[],
  below: string[][],
  proseColumns: number[]
): boolean {
  const texts = proseColumns.map((column) => row[column] ?? '')
  const labelColumns = sample.wordColumns.filter((column) => !proseColumns.includes(column))
  if (labelColumns.length === 0 || texts.some((text) => NAME_OF_TEXT.test(text))) return false
  if (sample.countRecurringWords(row, labelColumns) === labelColumns.length) return true

  const hasCapital = (cell = ''): boolean => /^\s*\p{Lu}/u.test(cell)
  const resemblesColumn = (column: number): boolean =>
    below.some((other) => hasCapital(other[column]) === hasCapital(row[column]))
  const readsAsSentence = (text: string): boolean => FOUR_WORDS.test(text) && !/[?:]\s*$/.test(text)
  const isLabel = (column: number): boolean =>
    !NAME_OF_LABEL.test(row[column] ?? '') && resemblesColumn(column)
  return texts.every(readsAsSentence) && labelColumns.every(isLabel)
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

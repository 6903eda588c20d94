import { looksLikeLimit } from '#core/table/limits'
import { isMissingAmongValues } from '#core/table/missing-markers'
import { scanDate } from '#core/table/parse-date'
import { isNumber } from '#core/table/parse-number'
import { commonest, filledCells } from './grid'

/** Numbers and dates are values. Any other text, such as a name or a level, is a word. */
export type CellKind = 'missing' | 'value' | 'word'

export function kindOf(cell = ''): CellKind {
  const text = cell.trim()
  if (isMissingAmongValues(text)) return 'missing'
  // A cell such as <18 could be a measurement or a column name, so it is ignored like a missing cell.
  if (looksLikeLimit(text)) return 'missing'
  return isNumber(text) || scanDate(text) ? 'value' : 'word'
}

export function isValue(cell?: string): boolean {
  return kindOf(cell) === 'value'
}

export function isWord(cell?: string): boolean {
  return kindOf(cell) === 'word'
}

/** Whether a row is a line such as ---- or |---|---|, which databases and Markdown draw under a header. */
export function isRule(row: string[]): boolean {
  const cells = filledCells(row)
  return cells.some((cell) => /[-=]{3}/.test(cell)) && cells.every((cell) => /^[-=+:| ]+$/.test(cell))
}

/** Only the first and the last columns are examined, so that very wide tables open quickly. */
const FIRST_COLUMNS_SEEN = 60
const LAST_COLUMNS_SEEN = 10
const TYPICAL_ROWS = 60

/** Describes a typical data row, based on the first rows of a file. Used to tell titles and headers from data. */
export class TableSample {
  /** The usual number of cells in a row. */
  readonly width: number
  /** The indexes of the columns that hold mostly values, and of the columns that hold mostly words. */
  readonly valueColumns: number[] = []
  readonly wordColumns: number[] = []
  /** The usual number of cells in a row that are not blank. */
  private readonly usualFilledCount: number

  /** `rows` must not contain blank rows. */
  constructor(readonly rows: string[][]) {
    // Titles are at the top and usually have one cell. Skip one-cell rows, and the first quarter of the other rows.
    const splitRows = rows.filter((row) => row.length > 1)
    const laterRows = splitRows.length > 0 ? splitRows.slice(Math.floor(splitRows.length / 4)) : rows
    this.width = commonest(laterRows.map((row) => row.length))
    const typicalRows = laterRows.filter((row) => row.length === this.width).slice(-TYPICAL_ROWS)
    const startsWithPossibleHeader = typicalRows[0] === rows[0]
    if (startsWithPossibleHeader && typicalRows.length > 1) typicalRows.shift()
    this.usualFilledCount = commonest(typicalRows.map((row) => filledCells(row).length))

    for (let column = 0; column < this.width; column++) {
      if (column >= FIRST_COLUMNS_SEEN && column < this.width - LAST_COLUMNS_SEEN) continue
      const { values, words } = countKinds(typicalRows.map((row) => row[column]))
      if (words > values) this.wordColumns.push(column)
      else if (values > 0) this.valueColumns.push(column)
    }
  }

  /** Whether a row is too sparse or too narrow to be the header or a row of data. */
  isTitle(row: string[]): boolean {
    const { width, usualFilledCount } = this
    const isComment = /^(?:#|\/\/)/.test(row[0])
    if (isComment && (row.length < width || row.length > width + 1)) return true
    if (usualFilledCount <= 1) return row.length < width - 1

    const filled = filledCells(row).length
    const hasFullWidth = row.length === width
    if (hasFullWidth && filled > 1 && isWord(row[0]) && isWord(row.at(-1))) return false
    if (hasFullWidth && this.holdsOnlyValuesInPlace(row)) return false
    if (filled === 1) {
      // pandas leaves its index unnamed, so the header of two columns may have only one name.
      const namesSecondOfTwo = width === 2 && hasFullWidth && row[0].trim() === ''
      return !namesSecondOfTwo
    }
    return filled <= usualFilledCount / 2 && !(hasFullWidth && this.isData(row))
  }

  private holdsOnlyValuesInPlace(row: string[]): boolean {
    return row.slice(0, FIRST_COLUMNS_SEEN).every((cell, column) => {
      const kind = kindOf(cell)
      return kind === 'missing' || (kind === 'value' && this.valueColumns.includes(column))
    })
  }

  /** Counts the values and the words that a row has in the value columns. */
  countOverValueColumns(row: string[]): KindCounts {
    return countKinds(this.valueColumns.map((column) => row[column]))
  }

  /** Whether a row looks like data: mostly values in the value columns, about the usual width, and not nearly empty. */
  isData(row: string[]): boolean {
    const { values, words } = this.countOverValueColumns(row)
    const minFilledCount = Math.min(2, this.usualFilledCount)
    return values > words && row.length >= this.width - 1 && filledCells(row).length >= minFilledCount
  }

  /**
   * Whether a row looks like a header: words but no values in the value columns, and no word that recurs in the data.
   */
  isAllNames(row: string[]): boolean {
    const { values, words } = this.countOverValueColumns(row)
    return words > 0 && values === 0 && this.countRecurringWords(row) === 0
  }

  /** Counts a row's words that occur again in the same column. Levels recur, but column names do not. */
  countRecurringWords(row: string[], columns = this.wordColumns): number {
    // A header may be repeated whole, so copies of the row do not count.
    const otherRows = this.rows.filter((other) => other.some((cell, column) => cell !== row[column]))
    const recurs = (column: number): boolean =>
      isWord(row[column]) && otherRows.some((other) => other[column]?.trim() === row[column].trim())
    return columns.filter(recurs).length
  }
}

interface KindCounts {
  values: number
  words: number
}

function countKinds(cells: (string | undefined)[]): KindCounts {
  const counts = { values: 0, words: 0 }
  for (const cell of cells) {
    const kind = kindOf(cell)
    if (kind === 'value') counts.values++
    if (kind === 'word') counts.words++
  }
  return counts
}

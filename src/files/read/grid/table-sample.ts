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
  // A cell such as <18 may be a measurement or a column's name, so it is evidence of neither.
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

/** Only the first and the last columns are looked at, so that a very wide table opens as quickly as any. */
const FIRST_COLUMNS_SEEN = 60
const LAST_COLUMNS_SEEN = 10
const TYPICAL_ROWS = 60

/** What a table's rows of data look like, judged from the first rows of its file. Titles and names differ from that. */
export class TableSample {
  /** The usual number of cells in a row. */
  readonly width: number
  /** The columns that hold mostly values, and those that hold mostly words. */
  readonly valueColumns: number[] = []
  readonly wordColumns: number[] = []
  /** The usual number of cells in a row that are not blank. */
  private readonly usualFill: number

  /** `rows` holds no blank row. */
  constructor(readonly rows: string[][]) {
    // Titles stand at the top and tend to be one cell, so the first quarter of the split rows is passed over.
    const splitRows = rows.filter((row) => row.length > 1)
    const laterRows = splitRows.length > 0 ? splitRows.slice(Math.floor(splitRows.length / 4)) : rows
    this.width = commonest(laterRows.map((row) => row.length))
    const typicalRows = laterRows.filter((row) => row.length === this.width).slice(-TYPICAL_ROWS)
    const startsWithPossibleHeader = typicalRows[0] === rows[0]
    if (startsWithPossibleHeader && typicalRows.length > 1) typicalRows.shift()
    this.usualFill = commonest(typicalRows.map((row) => filledCells(row).length))

    for (let column = 0; column < this.width; column++) {
      if (column >= FIRST_COLUMNS_SEEN && column < this.width - LAST_COLUMNS_SEEN) continue
      const { values, words } = countKinds(typicalRows.map((row) => row[column]))
      if (words > values) this.wordColumns.push(column)
      else if (values > 0) this.valueColumns.push(column)
    }
  }

  /** Whether a row is too sparse or too narrow to be the header or a row of data. */
  isTitle(row: string[]): boolean {
    const { width, usualFill } = this
    const isComment = /^(?:#|\/\/)/.test(row[0])
    if (isComment && (row.length < width || row.length > width + 1)) return true
    if (usualFill <= 1) return row.length < width - 1

    const filled = filledCells(row).length
    const hasFullWidth = row.length === width
    if (hasFullWidth && filled > 1 && isWord(row[0]) && isWord(row.at(-1))) return false
    if (hasFullWidth && this.holdsOnlyValuesInPlace(row)) return false
    if (filled === 1) {
      // pandas leaves its index unnamed, so the header of two columns may have only one name.
      const namesSecondOfTwo = width === 2 && hasFullWidth && row[0].trim() === ''
      return !namesSecondOfTwo
    }
    return filled <= usualFill / 2 && !(hasFullWidth && this.isData(row))
  }

  private holdsOnlyValuesInPlace(row: string[]): boolean {
    return row.slice(0, FIRST_COLUMNS_SEEN).every((cell, column) => {
      const kind = kindOf(cell)
      return kind === 'missing' || (kind === 'value' && this.valueColumns.includes(column))
    })
  }

  /** How many values and words a row has in the columns where the data has values. */
  countOverValueColumns(row: string[]): KindCounts {
    return countKinds(this.valueColumns.map((column) => row[column]))
  }

  /** Whether a row has mostly values where the data has values, and is about as wide and as full. */
  isData(row: string[]): boolean {
    const { values, words } = this.countOverValueColumns(row)
    const leastFill = Math.min(2, this.usualFill)
    return values > words && row.length >= this.width - 1 && filledCells(row).length >= leastFill
  }

  /** Whether a row has words and no values where the data has values, and none of the data's levels. */
  isAllNames(row: string[]): boolean {
    const { values, words } = this.countOverValueColumns(row)
    return words > 0 && values === 0 && this.countRecurringWords(row) === 0
  }

  /** How many of a row's words are found again in their columns, as levels are and names are not. */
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

import { isMissingAmongValues } from '#core/table/missing-markers'
import { looksLikeLimit } from '#core/table/limits'
import { scanDate } from '#core/table/parse-date'
import { isNumber, parseNumber } from '#core/table/parse-number'
import { commonest, filledCells } from './grid'

type Kind = 'gap' | 'value' | 'word'

/** The most columns that are looked at, so that a very wide table opens as quickly as any. */
const COLUMNS_SEEN = 60

/** What the table's rows look like, judged from the head of the file. */
export class Body {
  readonly width: number
  /** The columns that hold numbers or dates, and those that hold words. */
  readonly valueColumns: number[] = []
  readonly wordColumns: number[] = []
  private readonly usualFill: number

  /** `rows` holds no blank row. */
  constructor(readonly rows: string[][]) {
    const several = rows.filter((row) => row.length > 1)
    const later = several.length > 0 ? several.slice(several.length >> 2) : rows
    this.width = commonest(later.map((row) => row.length))
    const sample = later.filter((row) => row.length === this.width).slice(-60)
    if (sample[0] === rows[0] && sample.length > 1) sample.shift()
    this.usualFill = commonest(sample.map((row) => filledCells(row).length))
    for (let column = 0; column < this.width; column++) {
      if (column >= COLUMNS_SEEN && column < this.width - 10) continue
      const kinds = sample.map((row) => this.kindOf(row[column]))
      const values = kinds.filter((kind) => kind === 'value').length
      const words = kinds.filter((kind) => kind === 'word').length
      if (values + words > 0) (values >= words ? this.valueColumns : this.wordColumns).push(column)
    }
  }

  /** Numbers and dates are values. Names are words. */
  kindOf(cell = ''): Kind {
    const text = cell.trim()
    if (isMissingAmongValues(text)) return 'gap'
    // A cell such as <18 may be a measurement or a column's name, so it is evidence of neither.
    if (looksLikeLimit(text)) return 'gap'
    return isNumber(text) || scanDate(text) ? 'value' : 'word'
  }

  /** Too sparse or too narrow to be the header or a row. */
  isTitle(row: string[]): boolean {
    const filled = filledCells(row).length
    if (/^(?:#|\/\/)/.test(row[0]) && (row.length < this.width || row.length > this.width + 1)) return true
    if (this.usualFill <= 1) return row.length < this.width - 1
    if (
      row.length === this.width &&
      filled > 1 &&
      this.kindOf(row[0]) === 'word' &&
      this.kindOf(row.at(-1)) === 'word'
    )
      return false
    const inPlace = (cell: string, column: number): boolean =>
      this.kindOf(cell) === 'gap' || (this.kindOf(cell) === 'value' && this.valueColumns.includes(column))
    if (row.length === this.width && row.slice(0, COLUMNS_SEEN).every(inPlace)) return false
    // pandas leaves its index unnamed, so a header may hold one cell fewer than the rows.
    if (filled === 1) return !(this.width === 2 && row.length === 2 && row[0].trim() === '')
    return filled <= this.usualFill / 2 && !(row.length === this.width && this.isData(row))
  }

  private kindsOverValues(row: string[]): Kind[] {
    return this.valueColumns.map((column) => this.kindOf(row[column]))
  }

  isData(row: string[]): boolean {
    const kinds = this.kindsOverValues(row)
    const values = kinds.filter((kind) => kind === 'value').length
    const words = kinds.filter((kind) => kind === 'word').length
    return (
      values > words &&
      row.length >= this.width - 1 &&
      filledCells(row).length > Math.min(1, this.usualFill - 1)
    )
  }

  /** It has words, and no values, where the rows have values. */
  isAllNames(row: string[]): boolean {
    const kinds = this.kindsOverValues(row)
    return kinds.includes('word') && !kinds.includes('value') && this.recurring(row) === 0
  }

  /** How many of a row's words are found again in their columns, as levels are and names are not. */
  private recurring(row: string[], columns = this.wordColumns): number {
    const others = this.rows.filter((other) => other.some((cell, column) => cell !== row[column]))
    return columns.filter(
      (column) =>
        this.kindOf(row[column]) === 'word' &&
        others.some((other) => other[column]?.trim() === row[column].trim())
    ).length
  }

  /** Whether the table's first row names the columns. `sure` is false where the user should check. */
  judgeFirstRow(row: string[], below: string[][]): { header: boolean; sure: boolean } {
    const kinds = this.kindsOverValues(row)
    const words = kinds.filter((kind) => kind === 'word').length
    const values = kinds.filter((kind) => kind === 'value').length
    const recurring = this.recurring(row)
    if (below.length === 0) return { header: this.isLoneHeader(row), sure: true }
    if (words > 0) {
      const typo = values > words && recurring > 0
      return { header: !typo, sure: words >= values }
    }
    if (values === 0) return this.judgeAmongWords(row, below)
    if (recurring > 0) return { header: false, sure: false }
    const series = this.isSeries(row) && !below.slice(0, 3).some((other) => this.isSeries(other))
    return {
      header: series || this.differsInKind(row, below) || this.standsOverLevels(row, below),
      sure: false
    }
  }

  private isLoneHeader(row: string[]): boolean {
    const kinds = row.map((cell) => this.kindOf(cell))
    return kinds.includes('word') && (!kinds.includes('value') || this.isSeries(row))
  }

  /** With no numbers to go by: a row of data has levels that recur, and a sentence above other sentences. */
  private judgeAmongWords(row: string[], below: string[][]): { header: boolean; sure: boolean } {
    const recurring = this.recurring(row)
    const header = recurring <= this.wordColumns.length / 2
    if (!header) return { header, sure: recurring === 0 }
    const isSentence = (cell = ''): boolean => /\S\s+\S+\s+\S/.test(cell)
    const mostly = (test: (other: string[]) => boolean): boolean =>
      below.filter(test).length > below.length / 2
    const prose = this.wordColumns.filter((column) => mostly((other) => isSentence(other[column])))
    const named = prose.filter(
      (column) => /^\s*\S+(?: \S+)?\s*$/.test(row[column] ?? '') && !/[.!]/.test(row[column])
    )
    // Names and identifiers never recur, and so have no say.
    const levels = this.wordColumns.filter(
      (column) => new Set(below.map((other) => other[column])).size <= below.length / 2
    )
    const isData = levels.length > 0 && this.recurring(row, levels) === levels.length && named.length === 0
    return { header: !isData, sure: recurring === 0 && (prose.length === 0 || named.length > 0) }
  }

  /** A survey tool puts each question's text, kind or options under the names. */
  isSecondHeader(row: string[], names: string[], below: string[][]): boolean {
    if (below.length < 2 || this.kindOf(names[0]) !== 'word') return false
    if (row[0].trim() !== '') return this.asksQuestions(row, below)
    // The row has nothing in the first column, where every respondent has an id or a time.
    if (below.some(([first]) => first.trim() === '')) return false
    const ofKind = (kind: Kind): number[] =>
      [...row.keys()].filter((column) => this.kindOf(row[column]) === kind)
    const words = ofKind('word')
    const values = ofKind('value')
    const isOption = (column: number): boolean => !names[column]?.trim()
    // The points of a scale are numbers, under one name and the blanks after it.
    if (values.some((column) => !isOption(column) && names[column + 1] !== '')) return false
    const strange = words.filter((column) => !below.some((other) => other[column] === row[column]))
    const options = [...words, ...(strange.length > 0 ? values : [])].filter(isOption)
    return strange.length + options.length >= 2 && (options.length > 0 || strange.length === words.length)
  }

  /** It has no value, and over each of several columns of a few levels, a phrase much longer than they are. */
  private asksQuestions(row: string[], below: string[][]): boolean {
    const levels = this.wordColumns.filter(
      (column) => new Set(below.map((other) => other[column])).size <= below.length / 3
    )
    const isQuestion = (column: number): boolean =>
      /\S \S+ \S/.test(row[column] ?? '') &&
      below.every((other) => 1.5 * (other[column]?.length ?? 0) < row[column].length)
    return (
      levels.length >= 2 && levels.every(isQuestion) && !row.some((cell) => this.kindOf(cell) === 'value')
    )
  }

  /** Names such as 2021, 2022, 2023, or the 0, 1, 2 of pandas, or a spectrum's wavelengths. */
  private isSeries(row: string[]): boolean {
    const cells = this.valueColumns
      .map((column) => row[column] ?? '')
      .filter((cell) => this.kindOf(cell) === 'value')
    const numbers = cells.map((cell) => parseNumber(cell))
    const steps = numbers.slice(1).map((number, index) => number - numbers[index])
    const years = numbers.every((number) => Number.isInteger(number) && number >= 1900 && number <= 2100)
    const counting = numbers[0] === 0 && steps.every((step) => step === 1)
    const monotone = steps.every((step) => step > 0) || steps.every((step) => step < 0)
    return monotone && numbers.length >= (years ? 2 : counting ? (row[0] === '' ? 2 : 3) : 8)
  }

  /** Dates over numbers, or rising whole numbers over fractions. */
  private differsInKind(row: string[], below: string[][]): boolean {
    const over = (top: (cell: string) => boolean, rest: (cell: string) => boolean): number[] =>
      this.valueColumns.filter(
        (column) => top(row[column] ?? '') && below.slice(0, 5).every((other) => rest(other[column] ?? ''))
      )
    if (over((cell) => scanDate(cell) !== null, isNumber).length >= 2) return true
    const whole = over(
      (cell) => /^\s*\d+$/.test(cell),
      (cell) => parseNumber(cell) % 1 !== 0
    )
    const rising = whole.slice(1).every((column, place) => Number(row[column]) > Number(row[whole[place]]))
    return whole.length >= 3 && whole.length === this.valueColumns.length && rising
  }

  /** Every column of words repeats a few levels, and this row has none of them. */
  private standsOverLevels(row: string[], below: string[][]): boolean {
    const repeats = (column: number): boolean =>
      new Set(below.map((other) => other[column])).size <= below.length / 10
    return (
      this.wordColumns.length > 0 &&
      this.wordColumns.every((column) => this.kindOf(row[column]) === 'word' && repeats(column))
    )
  }
}

/** Lines such as ---- or |---|---|, which databases and Markdown draw under a header. */
export function isRule(row: string[]): boolean {
  const cells = filledCells(row)
  return cells.some((cell) => /[-=]{3}/.test(cell)) && cells.every((cell) => /^[-=+:| ]+$/.test(cell))
}

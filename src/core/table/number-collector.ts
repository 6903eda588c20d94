import { type Batch, cellText, type FileCell } from './batch'
import { capacityFor, resizeBuffer } from './column-arrays'
import { hasMoneyFormat, isDash } from './dashes'
import { detach } from './dictionary'
import { scanLimit, withoutLimitSign } from './limits'
import { chosenAsMissing, isMissingAmongValues } from './missing-markers'
import { Occurrences } from './occurrences'
import { scanDate } from './parse-date'
import {
  AMBIGUOUS_POINT,
  CODE_EXPONENT,
  COMMA,
  contradicts,
  MARK_KINDS,
  NumberCell,
  parseNumber,
  POINT,
  scanNumber
} from './parse-number'
import type { AppliedChoices } from './read-options'

const INFINITE = /^[-+−]?(?:inf(?:inity)?|∞|1\.#inf)$/i
/** A word starts with a letter, and has no digit. It has no “=” either, so that a flag can name it as a marker. */
const WORD = /^\p{L}[^\d=]{0,40}$/u

/** In `NumberCollector.marks`, this stands for a dash. The lower values are the kinds of decimal mark. */
export const DASH = MARK_KINDS

/** This many cells of a batch are checked for the format of money. */
const CELLS_CHECKED_FOR_MONEY = 50
/** No laboratory has more limits for one test. */
const MAX_LIMITS = 100
/** A few words that recur among numbers, such as "pending" and "refused", say why a value is missing. */
const MAX_MISSING_WORDS = 3
/** Among up to this many different numbers, a word is one more level. */
const MAX_NUMBERED_LEVELS = 20
/** A scale such as 0, 1, 2, 3+ has at most this many numbers. */
const MAX_SCALE_POINTS = 12
/** A cell recurs if it is there this many times. */
const MIN_RECURRENCES = 3
/** A column of measurements may have this many cells like 007 for each fraction. */
const TOLERATED_CODES_PER_FRACTION = 0.02

/** Reads a column straight into numbers, and keeps the evidence on whether that was right. */
export class NumberCollector {
  length = 0
  /** A cell that is no number is NaN. */
  values = new Float64Array(0)
  /** Each cell's kind of decimal mark, by which the ambiguous ones are settled once the whole file is known. */
  marks = new Uint8Array(0)
  readonly markCounts = new Int32Array(MARK_KINDS)
  /** The first cell with each kind of mark. */
  readonly markExamples: { line: number; text: string }[] = []
  /** Cells such as 007, which would lose digits as a number. */
  readonly codes = new Occurrences()
  /** Cells such as 4410E12, which are codes unless the column has fractions. */
  readonly exponents = new Occurrences()
  readonly unreadable = new Occurrences()
  readonly infinite = new Occurrences()
  /** The currency and percent signs that were met, each with its number of cells. */
  readonly units = new Map<string, number>()
  /** The markers of missing values that were met, each with its number of cells. */
  readonly markers = new Map<string, number>()
  /** Cells such as <0.5 and >120. They count among the numbers. */
  readonly limits = new Occurrences()
  readonly limitValues = { lower: new Set<number>(), upper: new Set<number>() }
  readonly dashes = new Occurrences()
  /** The number of cells such as "$ -", which are always 0. */
  currencyDashes = 0
  /** This is checked only in a column that has dashes. */
  hasMoneyFormat = false
  /** The different unreadable cells, until there are too many for `missingWords`. */
  private readonly words = new Set<string>()
  private readonly cell = new NumberCell()
  /** The user's markers of missing values as numbers, so that −999 also stands for −999.0. */
  private readonly missingValues: Set<number> | null

  constructor(readonly choices: AppliedChoices) {
    const { gaps: markers = [] } = choices
    this.missingValues = markers.length > 0 ? new Set(markers.map((marker) => parseNumber(marker))) : null
  }

  add({ rows, lines }: Batch<FileCell>, column: number, expectedRows = 0): void {
    const neededRows = this.length + rows.length
    if (neededRows > this.values.length) this.resize(capacityFor(neededRows, expectedRows))
    const { cell, values, marks, markCounts, missingValues } = this
    const { decimalMark } = this.choices
    const dashesBefore = this.dashes.count
    for (let index = 0, row = this.length; index < rows.length; index++, row++) {
      const content = rows[index][column]
      if (content === '') {
        values[row] = NaN
        continue
      }
      const isNumber = scanNumber(content, cell) || this.readLimit(cellText(content), lines[index])
      if (isNumber && missingValues?.has(cell.value)) {
        values[row] = NaN
        continue
      }
      if (!isNumber || (decimalMark && contradicts(decimalMark, cell.mark))) {
        values[row] = NaN
        this.noteNonNumber(cellText(content).trim(), lines[index], row)
        continue
      }
      values[row] = cell.value
      marks[row] = cell.mark
      markCounts[cell.mark]++
      if (markCounts[cell.mark] === 1) this.noteFirstOfMark(cellText(content), lines[index])
      if (cell.looksLikeCode) this.noteCode(cellText(content).trim(), lines[index])
      if (cell.unit !== '') this.noteUnit(cellText(content))
    }
    if (this.dashes.count > dashesBefore && !this.hasMoneyFormat) {
      const checkedRows = rows.slice(0, CELLS_CHECKED_FOR_MONEY)
      this.hasMoneyFormat = checkedRows.some((row) => hasMoneyFormat(cellText(row[column])))
    }
    this.length = neededRows
  }

  /** Reads a cell such as >120 into `this.cell`. False if it is no limit, or if the user chose it as missing. */
  private readLimit(text: string, line: number): boolean {
    const side = scanLimit(text, this.cell)
    if (!side || this.choices.gaps?.includes(text.trim())) return false
    this.limits.add(line, text.trim())
    if (this.limitValues[side].size < MAX_LIMITS) this.limitValues[side].add(this.cell.value)
    return true
  }

  private noteFirstOfMark(text: string, line: number): void {
    this.markExamples[this.cell.mark] = { line, text: withoutLimitSign(text).trim() }
  }

  private noteUnit(text: string): void {
    const { unit, value } = this.cell
    this.units.set(unit, (this.units.get(unit) ?? 0) + 1)
    if (value === 0 && !text.includes('0')) this.currencyDashes++
  }

  /** An exponent with a sign or a unit around it, as in -12E3, is a number and so is not noted. */
  private noteCode(text: string, line: number): void {
    const withoutAffixes = text.replace(/^\D+|\D+$/g, '')
    if (!CODE_EXPONENT.test(withoutAffixes)) this.codes.add(line, text)
    else if (CODE_EXPONENT.test(text)) this.exponents.add(line, text)
  }

  private noteNonNumber(text: string, line: number, row: number): void {
    if (text === '') return
    const markerCount = this.markers.get(text)
    if (this.isUndecidedDash(text)) {
      this.marks[row] = DASH
      this.dashes.add(line, text)
    } else if (markerCount) {
      this.markers.set(text, markerCount + 1)
    } else if (isMissingAmongValues(text, this.choices)) {
      this.markers.set(detach(text), 1)
    } else if (INFINITE.test(text)) {
      this.infinite.add(line, text)
    } else {
      this.unreadable.add(line, text)
      if (this.words.size <= MAX_MISSING_WORDS) this.words.add(detach(text))
    }
  }

  /** Whether a cell is a dash that the user's lists of markers say nothing about. */
  private isUndecidedDash(text: string): boolean {
    return isDash(text) && chosenAsMissing(text, this.choices) === undefined
  }

  resize(capacity: number): void {
    this.values = new Float64Array(resizeBuffer(this.values, capacity), 0, capacity)
    this.marks = new Uint8Array(resizeBuffer(this.marks, capacity), 0, capacity)
  }

  /** How many cells were read as numbers. */
  get numberCount(): number {
    return this.markCounts.reduce((sum, count) => sum + count)
  }

  /** Whether the cells are codes, such as 007. A few padded values among measurements are still measurements. */
  get holdsCodes(): boolean {
    const fractions = this.markCounts[POINT] + this.markCounts[COMMA] + this.markCounts[AMBIGUOUS_POINT]
    if (this.codes.count > TOLERATED_CODES_PER_FRACTION * fractions) return true
    if (this.exponents.count === 0 || fractions > 0) return false
    return !this.values.some((value) => value < 0 || value % 1 > 0)
  }

  /** Whether some cells are dates, so that the numbers may be dates that lost their format in a spreadsheet. */
  get hasDatesToo(): boolean {
    return !this.choices.type && this.unreadable.examples.some(({ text }) => scanDate(text))
  }

  /** Whether the column is to have the type "number". A column of nothing but blanks passes too. */
  get holdsNumbers(): boolean {
    if (this.choices.type) return this.choices.type === 'number'
    if (this.holdsCodes || this.holdsBands) return false
    if (!areFewEnoughForTypos(this.unreadable.count, this.numberCount)) return this.missingWords.length > 0
    if (this.numberCount > 0) return !this.isScaleWithOpenEnd()
    return this.infinite.count + this.dashes.count + this.markers.size === 0
  }

  /** Whether the limits are bands, as in <50 and ≥50: they leave no room for measurements, or there are none. */
  get holdsBands(): boolean {
    if (this.limits.count === 0) return false
    if (this.limits.count === this.numberCount) return true
    const { lower, upper } = this.limitValues
    return Math.min(...lower, Infinity) === Math.max(...upper, -Infinity)
  }

  /** The words that stand for missing values. There are none unless they are too frequent to be typos. */
  get missingWords(): string[] {
    const { unreadable, numberCount, choices } = this
    if (areFewEnoughForTypos(unreadable.count, numberCount) || unreadable.count >= numberCount) return []
    const words = [...this.words]
    const mayBeMissing = (text: string): boolean => WORD.test(text) && !choices.notGaps?.includes(text)
    if (words.length > MAX_MISSING_WORDS || !words.every(mayBeMissing)) return []
    return this.hasMoreValuesThan(MAX_NUMBERED_LEVELS) ? words : []
  }

  /** In 0, 1, 2, 3+, the cell that recurs among a handful of numbers is a level and not a typo. */
  private isScaleWithOpenEnd(): boolean {
    const { examples } = this.unreadable
    if (examples.length < MIN_RECURRENCES) return false
    const distinct = new Set(examples.map(({ text }) => text))
    if (distinct.size > examples.length / MIN_RECURRENCES) return false
    return !this.hasMoreValuesThan(MAX_SCALE_POINTS)
  }

  private hasMoreValuesThan(count: number): boolean {
    const distinct = new Set<number>()
    for (let row = 0; row < this.length && distinct.size <= count; row++) distinct.add(this.values[row])
    return distinct.size > count
  }
}

const MIN_READABLE_FOR_TYPOS = 4
const MAX_TYPO_SHARE = 0.05

/** Whether the cells that cannot be read are few enough to be typos. */
export function areFewEnoughForTypos(unreadable: number, readable: number): boolean {
  if (readable < MIN_READABLE_FOR_TYPOS) return unreadable <= 0
  return unreadable <= Math.max(1, MAX_TYPO_SHARE * (readable + unreadable))
}

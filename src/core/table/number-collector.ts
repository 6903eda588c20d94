import { sumOf } from '../numeric/statistics'
import { type Batch, cellText, type FileCell } from './batch'
import { parseClock } from './clock'
import { capacityFor, resizeBuffer } from './column-arrays'
import { hasMoneyFormat, isDash } from './dashes'
import { detach } from './dictionary'
import { scanLimit, withoutLimitSign } from './limits'
import { chosenAsMissing, isMissingAmongValues } from './missing-markers'
import { differOnlyInDigits, rareNumberNotation } from './notation'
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
  scanNumber,
  STORED_FRACTION
} from './parse-number'
import type { AppliedChoices } from './read-options'

const INFINITE = /^[-+−]?(?:inf(?:inity)?|∞|1\.#inf)$/i
/** A word starts with a letter, and has no digit. It has no “=” either, so that a flag can name it as a marker. */
const WORD = /^\p{L}[^\d=]{0,40}$/u

/** The value in `NumberCollector.marks` for a dash. Lower values are the mark kinds of parse-number.ts. */
export const DASH = MARK_KINDS

const FRACTION_MARKS = [POINT, COMMA, AMBIGUOUS_POINT, STORED_FRACTION]

/** The number of cells per batch that are checked for accounting notation. */
const CELLS_CHECKED_FOR_MONEY = 50
/** The maximum number of distinct detection limits that are recorded on each side. */
const MAX_LIMITS = 100
/** The maximum number of distinct words, such as "pending" and "refused", that can be read as missing among numbers. */
const MAX_MISSING_WORDS = 3
/** In a column with at most this number of distinct values, a word is treated as another level and not as missing. */
const MAX_NUMBERED_LEVELS = 20
/** The maximum number of distinct values in a scale such as 0, 1, 2, 3+. */
const MAX_SCALE_POINTS = 12
/** The number of occurrences from which a cell counts as repeated. */
const MIN_RECURRENCES = 3
/** The number of cells such as 007 that a number column may have for each cell with decimals. */
const TOLERATED_CODES_PER_FRACTION = 0.02

/** Parses a column directly into numbers, and collects the evidence for deciding whether it really is numeric. */
export class NumberCollector {
  length = 0
  /** NaN where the cell is not a number. */
  values = new Float64Array(0)
  /**
   * Each cell's mark kind (see parse-number.ts). Used to resolve ambiguous cells after the whole file has been read.
   */
  marks = new Uint8Array(0)
  readonly markCounts = new Int32Array(MARK_KINDS)
  /** The first cell with each kind of mark. */
  readonly markExamples: { line: number; text: string }[] = []
  /** Cells such as 007, which would lose digits as a number. */
  readonly codeLikeCells = new Occurrences()
  /** Cells such as 4410E12. They are treated as identifiers, unless the column has fractions or negative values. */
  readonly exponents = new Occurrences()
  readonly unreadable = new Occurrences()
  readonly infinite = new Occurrences()
  /** The number of cells with each currency or percent sign. */
  readonly units = new Map<string, number>()
  /** The number of cells with each missing-value marker. */
  readonly markers = new Map<string, number>()
  /** Cells such as <0.5 and >120. They count among the numbers. */
  readonly limits = new Occurrences()
  readonly limitValues = { lower: new Set<number>(), upper: new Set<number>() }
  readonly dashes = new Occurrences()
  /** The number of cells such as "$ -", which are always 0. */
  currencyDashes = 0
  /** Whether a cell uses accounting notation. Checked only in columns that have dashes. */
  hasMoneyFormat = false
  rareNotation: string | undefined
  /** The distinct unreadable cells. Collection stops once there are more than `MAX_MISSING_WORDS`. */
  private readonly words = new Set<string>()
  private readonly cell = new NumberCell()
  /** For each length of text, the last cell whose notation was tested. */
  private readonly testedByLength: string[] = []
  /** The user's missing-value markers, parsed as numbers so that −999 also matches −999.0. */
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
      cell.isDecorated = false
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
      if (cell.isDecorated) this.noteNotation(cellText(content))
    }
    if (this.dashes.count > dashesBefore && !this.hasMoneyFormat) {
      const checkedRows = rows.slice(0, CELLS_CHECKED_FOR_MONEY)
      this.hasMoneyFormat = checkedRows.some((row) => hasMoneyFormat(cellText(row[column])))
    }
    this.length = neededRows
  }

  /**
   * Parses a cell such as >120 into `this.cell`. Returns false if it is not a limit, or the user marked it as missing.
   */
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

  /** Testing a cell's notation is slow, so a cell that is written like the last one of its length is not tested. */
  private noteNotation(text: string): void {
    if (this.rareNotation || differOnlyInDigits(text, this.testedByLength[text.length] ?? '')) return
    this.testedByLength[text.length] = detach(text)
    this.rareNotation = rareNumberNotation(text)
  }

  private noteUnit(text: string): void {
    const { unit, value } = this.cell
    this.units.set(unit, (this.units.get(unit) ?? 0) + 1)
    if (value === 0 && !text.includes('0')) this.currencyDashes++
  }

  /**
   * Records a cell that looks like an identifier. An exponent with a sign or a unit, as in -12E3, is a plain number.
   */
  private noteCode(text: string, line: number): void {
    const withoutAffixes = text.replace(/^\D+|\D+$/g, '')
    if (!CODE_EXPONENT.test(withoutAffixes)) this.codeLikeCells.add(line, text)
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

  /** Whether a cell is a dash that the user has listed neither as missing nor as a value. */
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

  /** Whether the cells are identifiers such as 007. A few zero-padded values among decimals are not enough. */
  get holdsCodes(): boolean {
    const fractionCount = sumOf(FRACTION_MARKS.map((kind) => this.markCounts[kind]))
    if (this.codeLikeCells.count > TOLERATED_CODES_PER_FRACTION * fractionCount) return true
    if (this.exponents.count === 0 || fractionCount > 0) return false
    return !this.values.some((value) => value < 0 || value % 1 > 0)
  }

  /** Whether some cells are dates. The numbers may then be dates that a spreadsheet saved as serial numbers. */
  get hasDatesToo(): boolean {
    return !this.choices.type && this.unreadable.examples.some(({ text }) => scanDate(text))
  }

  /** Whether the cells seem to be times such as 14:30, rather than plain numbers. */
  get hasMostlyClocks(): boolean {
    const { count, examples } = this.unreadable
    return count > this.numberCount && examples.some(({ text }) => !Number.isNaN(parseClock(text)))
  }

  /** Whether the column gets the type "number". Also true for a column that is entirely blank. */
  get holdsNumbers(): boolean {
    if (this.choices.type) return this.choices.type === 'number'
    if (this.holdsCodes || this.holdsBands) return false
    if (!areFewEnoughForTypos(this.unreadable.count, this.numberCount)) return this.missingWords.length > 0
    if (this.numberCount > 0) return !this.isScaleWithOpenEnd()
    return this.infinite.count + this.dashes.count + this.markers.size === 0
  }

  /**
   * Whether cells such as <50 and ≥50 are categories and not detection limits. That is so if the column has no plain
   * numbers, or if the lower and the upper limit are equal.
   */
  get holdsBands(): boolean {
    if (this.limits.count === 0) return false
    if (this.limits.count === this.numberCount) return true
    const { lower, upper } = this.limitValues
    return Math.min(...lower, Infinity) === Math.max(...upper, -Infinity)
  }

  /** The words that are read as missing values. Empty if the unreadable cells are rare enough to be typos. */
  get missingWords(): string[] {
    const { unreadable, numberCount, choices } = this
    if (areFewEnoughForTypos(unreadable.count, numberCount) || unreadable.count >= numberCount) return []
    const words = [...this.words]
    const mayBeMissing = (text: string): boolean => WORD.test(text) && !choices.notGaps?.includes(text)
    if (words.length > MAX_MISSING_WORDS || !words.every(mayBeMissing)) return []
    return this.hasMoreValuesThan(MAX_NUMBERED_LEVELS) ? words : []
  }

  /**
   * Whether the column is a scale such as 0, 1, 2, 3+. Its repeated non-numeric cell is then a level and not a typo.
   */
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
export function areFewEnoughForTypos(unreadableCount: number, readableCount: number): boolean {
  if (readableCount < MIN_READABLE_FOR_TYPOS) return unreadableCount <= 0
  return unreadableCount <= Math.max(1, MAX_TYPO_SHARE * (readableCount + unreadableCount))
}

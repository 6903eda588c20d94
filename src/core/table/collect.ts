import { type Batch, cellText, type FileCell } from './batch'
import { hasMoneyFormat, isDash } from './dashes'
import { detached, Dictionary } from './dictionary'
import { chosenAsMissing, isMissingAmongValues } from './missing-markers'
import { scanLimit, withoutLimitSign } from './limits'
import { Occurrences } from './occurrences'
import { scanDate } from './parse-date'
import {
  CODE_EXPONENT,
  COMMA,
  contradicts,
  NO_MARK,
  NumberCell,
  parseNumber,
  POINT,
  scanNumber,
  UNSURE_POINT
} from './parse-number'
import { type AppliedChoices } from './read-options'

type ColumnArray = Float64Array<ArrayBuffer> | Int32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>

/** Moves the memory without waiting for the collector of garbage, which keeps the peak low. A little spare room stays. */
function resized(array: ColumnArray, length: number): ArrayBuffer {
  const bytes = length * array.BYTES_PER_ELEMENT
  const { buffer } = array
  const spare = buffer.byteLength - bytes
  return spare >= 0 && spare < Math.max(1024, 0.15 * buffer.byteLength)
    ? buffer
    : buffer.transferToFixedLength(bytes)
}

/** Fresh memory is slow, so a column grows straight to the length that the file seems to have. */
function capacityFor(needed: number, expected: number): number {
  return Math.ceil(
    Math.max(1.25 * needed, Math.min(1.05 * expected, 100 * needed), expected > 0 ? 0 : 2 * needed)
  )
}

const INFINITE = /^[-+−]?(?:inf(?:inity)?|∞|1\.#inf)$/i

/** In `NumberCollector.marks`, beside the kinds of decimal mark: the cell is a dash. */
export const DASH = 5

/** How many cells of a batch are looked at for the format of money. */
const FORMATS_SEEN = 50
/** No laboratory has more limits for one test. */
const MOST_LIMITS = 100
/** A few words that recur among numbers, such as "pending" and "refused", say why a value is missing. */
const MOST_MISSING_WORDS = 3
/** Among fewer different numbers, a word is one more level. */
const MOST_NUMBERED_LEVELS = 20

/** Reads a column straight into numbers, and keeps the evidence on whether that was right. */
export class NumberCollector {
  length = 0
  values = new Float64Array(0)
  /** Each cell's kind of mark, to settle the unsure ones once the whole file is known. */
  marks = new Uint8Array(0)
  readonly markCounts = new Int32Array(5)
  /** The first cell with each kind of mark. */
  readonly markExamples: { line: number; text: string }[] = []
  readonly codes = new Occurrences()
  /** Codes such as 4410E12, unless the column has fractions. */
  readonly exponents = new Occurrences()
  readonly unreadable = new Occurrences()
  readonly infinite = new Occurrences()
  readonly units = new Map<string, number>()
  /** The gap markers that were met, each with its number of cells. */
  readonly markers = new Map<string, number>()
  /** The cells such as <0.5 and >120. They count among the numbers. */
  readonly limits = new Occurrences()
  readonly limitValues = { lower: new Set<number>(), upper: new Set<number>() }
  readonly dashes = new Occurrences()
  /** The cells such as "$ -", which are always 0. */
  currencyDashes = 0
  /** Known only for a column with dashes. */
  hasMoneyFormat = false
  /** The different unreadable cells, until there are too many for `missingWords`. */
  private readonly words = new Set<string>()
  private readonly cell = new NumberCell()
  /** The user's markers that are numbers, so that −999 also stands for −999.0. */
  private readonly gapValues: Set<number> | null

  constructor(readonly choices: AppliedChoices) {
    this.gapValues = choices.gaps?.length ? new Set(choices.gaps.map((gap) => parseNumber(gap))) : null
  }

  add({ rows, lines }: Batch<FileCell>, column: number, expectedRows = 0): void {
    if (this.length + rows.length > this.values.length)
      this.resize(capacityFor(this.length + rows.length, expectedRows))
    const { cell, values, marks, markCounts, gapValues } = this
    const { decimalMark } = this.choices
    const dashesBefore = this.dashes.count
    for (let index = 0, at = this.length; index < rows.length; index++, at++) {
      const held = rows[index][column]
      const read = held !== '' && (scanNumber(held, cell) || this.readLimit(cellText(held), lines[index]))
      if (read && gapValues?.has(cell.value)) {
        values[at] = NaN
        continue
      }
      if (!read || (decimalMark && contradicts(decimalMark, cell.mark))) {
        values[at] = NaN
        if (held !== '') this.noteOther(cellText(held).trim(), lines[index], at)
        continue
      }
      values[at] = cell.value
      marks[at] = cell.mark
      if (markCounts[cell.mark]++ === 0)
        this.markExamples[cell.mark] = { line: lines[index], text: withoutLimitSign(cellText(held)).trim() }
      if (cell.code) this.noteCode(cellText(held).trim(), lines[index])
      if (cell.unit !== '') this.noteUnit(cellText(held))
    }
    if (this.dashes.count > dashesBefore)
      this.hasMoneyFormat ||= rows.slice(0, FORMATS_SEEN).some((row) => hasMoneyFormat(cellText(row[column])))
    this.length += rows.length
  }

  /** Reads a cell such as >120 into `this.cell`. False if it is none, or the user chose it as missing. */
  private readLimit(text: string, line: number): boolean {
    const side = scanLimit(text, this.cell)
    if (!side || this.choices.gaps?.includes(text.trim())) return false
    this.limits.add(line, text.trim())
    if (this.limitValues[side].size < MOST_LIMITS) this.limitValues[side].add(this.cell.value)
    return true
  }

  private noteUnit(text: string): void {
    const { unit, value } = this.cell
    this.units.set(unit, (this.units.get(unit) ?? 0) + 1)
    if (value === 0 && !text.includes('0')) this.currencyDashes++
  }

  private noteCode(text: string, line: number): void {
    if (!CODE_EXPONENT.test(text.replace(/^\D+|\D+$/g, ''))) this.codes.add(line, text)
    else if (CODE_EXPONENT.test(text)) this.exponents.add(line, text)
  }

  private noteOther(text: string, line: number, row: number): void {
    if (text === '') return
    const count = this.markers.get(text)
    if (this.isOpenDash(text)) {
      this.marks[row] = DASH
      this.dashes.add(line, text)
    } else if (count) this.markers.set(text, count + 1)
    else if (isMissingAmongValues(text, this.choices)) this.markers.set(detached(text), 1)
    else if (INFINITE.test(text)) this.infinite.add(line, text)
    else {
      this.unreadable.add(line, text)
      if (this.words.size <= MOST_MISSING_WORDS) this.words.add(detached(text))
    }
  }

  /** Whether a cell is a dash that the user's lists of markers say nothing of. */
  private isOpenDash(text: string): boolean {
    return isDash(text) && chosenAsMissing(text, this.choices) === undefined
  }

  resize(capacity: number): void {
    this.values = new Float64Array(resized(this.values, capacity), 0, capacity)
    this.marks = new Uint8Array(resized(this.marks, capacity), 0, capacity)
  }

  get numbers(): number {
    return this.markCounts.reduce((sum, count) => sum + count)
  }

  get unsure(): number {
    return this.numbers - this.markCounts[NO_MARK] - this.markCounts[POINT] - this.markCounts[COMMA]
  }

  /** A few padded values among measurements are still measurements. */
  get holdsCodes(): boolean {
    const fractions = this.markCounts[POINT] + this.markCounts[COMMA] + this.markCounts[UNSURE_POINT]
    if (this.codes.count > 0.02 * fractions) return true
    return (
      this.exponents.count > 0 && fractions === 0 && !this.values.some((value) => value < 0 || value % 1 > 0)
    )
  }

  /** Its other cells are dates, so its numbers may be dates that lost their format in a spreadsheet. */
  get standsAmongDates(): boolean {
    const { type } = this.choices
    return !type && this.unreadable.first.some(({ text }) => scanDate(text))
  }

  get holdsNumbers(): boolean {
    if (this.choices.type) return this.choices.type === 'number'
    if (this.holdsCodes || this.holdsBands) return false
    if (!areFew(this.unreadable.count, this.numbers)) return this.missingWords.length > 0
    if (this.numbers > 0) return !this.endsInOpenLevel()
    return this.infinite.count + this.dashes.count + this.markers.size === 0
  }

  /** As in <50 and ≥50: its limits leave no room for measurements between them, or it has none. */
  get holdsBands(): boolean {
    if (this.limits.count === 0) return false
    const { lower, upper } = this.limitValues
    return (
      this.limits.count === this.numbers || Math.min(...lower, Infinity) === Math.max(...upper, -Infinity)
    )
  }

  /** The words that stand for missing values, where they are too frequent for typos. Else none. */
  get missingWords(): string[] {
    const { unreadable, numbers, choices } = this
    const words = [...this.words]
    if (areFew(unreadable.count, numbers) || unreadable.count >= numbers) return []
    const isWord = (text: string): boolean =>
      /^\p{L}[^\d=]{0,40}$/u.test(text) && !choices.notGaps?.includes(text)
    const areFewWords = words.length <= MOST_MISSING_WORDS && words.every(isWord)
    return areFewWords && this.hasMoreValuesThan(MOST_NUMBERED_LEVELS) ? words : []
  }

  /** As in 0, 1, 2, 3+: a value that recurs among a handful of numbers is a level, not a typo. */
  private endsInOpenLevel(): boolean {
    const { first } = this.unreadable
    if (first.length < 3 || new Set(first.map(({ text }) => text)).size > first.length / 3) return false
    return !this.hasMoreValuesThan(12)
  }

  private hasMoreValuesThan(count: number): boolean {
    const distinct = new Set<number>()
    for (let row = 0; row < this.length && distinct.size <= count; row++) distinct.add(this.values[row])
    return distinct.size > count
  }
}

/** Whether the cells that cannot be read are few enough to be typos. */
export function areFew(unreadable: number, readable: number): boolean {
  return unreadable <= (readable >= 4 ? Math.max(1, 0.05 * (readable + unreadable)) : 0)
}

/** Holds a column as a dictionary of its cells exactly as typed, so that any type can be made of it. */
export class TextCollector {
  length = 0
  codes = new Int32Array(0)
  /** Roughly the memory that the dictionary takes. */
  bytes = 0
  private readonly dictionary = new Dictionary()
  readonly texts = this.dictionary.texts
  readonly counts: number[] = []
  readonly firstLines: number[] = []

  constructor(readonly choices: AppliedChoices) {}

  add({ rows, lines }: Batch<FileCell>, column: number, expectedRows = 0): void {
    if (this.length + rows.length > this.codes.length)
      this.resize(capacityFor(this.length + rows.length, expectedRows))
    const { dictionary, codes, counts } = this
    for (let index = 0, at = this.length; index < rows.length; index++, at++) {
      const text = cellText(rows[index][column])
      const code = (codes[at] = dictionary.numberOf(text))
      if (code < counts.length) counts[code]++
      else {
        counts.push(1)
        this.firstLines.push(lines[index])
        this.bytes += text.length + 80
      }
    }
    this.length += rows.length
  }

  resize(capacity: number): void {
    this.codes = new Int32Array(resized(this.codes, capacity), 0, capacity)
  }
}

/** Counts the cells of a dictionary that are not of the type that is being tried, so as to give up early. */
export class OtherCells {
  count = 0
  private distinct = 0

  constructor(private readonly column: TextCollector) {}

  /** Adds one, in the dictionary's order. True once they are too many for typos, and seem to be most of the column. */
  prevailWith(code: number): boolean {
    const { counts, length } = this.column
    this.count += counts[code]
    this.distinct++
    if (this.count <= Math.max(1000, 0.06 * length)) return false
    // One word, such as “open”, may fill many rows and come first.
    return this.count > length / 2 || this.distinct > Math.max(100, code / 2)
  }
}

export type Collector = NumberCollector | TextCollector

/** A first guess from the head of the file. It only decides how fast the column is read. */
export function collectorFor(choices: AppliedChoices, head: Batch, column: number): Collector {
  if (choices.declaredText && !choices.type) return new TextCollector(choices)
  const numbers = new NumberCollector(choices)
  numbers.add(head, column)
  const likely = choices.type ? choices.type === 'number' : numbers.unreadable.count <= numbers.numbers
  return likely && (choices.type || !numbers.holdsCodes)
    ? new NumberCollector(choices)
    : new TextCollector(choices)
}

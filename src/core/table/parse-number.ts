// Parses one cell as a number, in any common notation. This code runs in the innermost loop of every import.
import type { FileCell } from './batch'
import type { DecimalMark } from './read-options'

// The mark kinds. A cell's mark kind says which decimal mark the cell implies: none, a point or a comma.
export const NO_MARK = 0
export const POINT = 1
export const COMMA = 2
/** In 1.234 and 1,234, the point or comma could also be a thousands separator. */
export const AMBIGUOUS_POINT = 3
export const AMBIGUOUS_COMMA = 4
/** A fraction that the format stores as a number says nothing of how its text cells are written. */
export const STORED_FRACTION = 5
export const MARK_KINDS = 6

/** The result of a scan. It is reused, so that parsing millions of cells allocates nothing. */
export class NumberCell {
  /**
   * Assumes that an ambiguous mark is the decimal mark. Initialised to a fraction, so that V8 stores it as a double.
   */
  value = 0.5
  mark = NO_MARK
  /** The text may be an identifier: it has a leading zero, too many digits for a double, or a `CODE_EXPONENT`. */
  looksLikeCode = false
  /** The currency or percent sign, if there is one. */
  unit = ''
  /** The text has more than digits, a minus and a decimal mark. It is set, but never cleared, by a scan. */
  isDecorated = false
}

/** A double represents every integer of up to 15 digits exactly. */
const EXACT_DIGITS = 15
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`))
const LONGEST_PLAIN_NUMBER = 40
const LONGEST_NUMBER = 400

const CHAR_COMMA = 44
const CHAR_MINUS = 45
const CHAR_POINT = 46
const CHAR_ZERO = 48
const CHAR_NINE = 57

/** Parses a number into `cell`. Returns false if the content is not a number. */
export function scanNumber(content: FileCell, cell: NumberCell): boolean {
  if (typeof content === 'string') return scanPlain(content, cell) || scanDecorated(content, cell)
  // Adding 0 turns −0 into 0.
  cell.value = content + 0
  cell.mark = Number.isInteger(content) ? NO_MARK : STORED_FRACTION
  cell.looksLikeCode = false
  cell.unit = ''
  return true
}

/** The fast path, for an optional minus, digits, and at most one mark. */
function scanPlain(text: string, cell: NumberCell): boolean {
  const length = text.length
  if (length === 0 || length > LONGEST_PLAIN_NUMBER) return false
  const isNegative = text.charCodeAt(0) === CHAR_MINUS
  const start = isNegative ? 1 : 0
  if (length === start) return false

  let mantissa = 0
  let markIndex = -1
  for (let at = start; at < length; at++) {
    const code = text.charCodeAt(at)
    if (code >= CHAR_ZERO && code <= CHAR_NINE) mantissa = mantissa * 10 + (code - CHAR_ZERO)
    else if ((code === CHAR_POINT || code === CHAR_COMMA) && markIndex < 0 && at < length - 1) markIndex = at
    else return false
  }

  const hasMark = markIndex >= 0
  const hasComma = hasMark && text.charCodeAt(markIndex) === CHAR_COMMA
  const wholeDigits = (hasMark ? markIndex : length) - start
  const decimals = hasMark ? length - markIndex - 1 : 0
  const startsWithZero = text.charCodeAt(start) === CHAR_ZERO
  // Where both operands are exact, the quotient is the correctly rounded value.
  const size =
    wholeDigits + decimals <= EXACT_DIGITS ? mantissa / POWERS_OF_TEN[decimals] : sizeOfLongNumber(text)
  // Unlike −size, this never gives −0.
  cell.value = isNegative ? 0 - size : size
  cell.looksLikeCode = (startsWithZero && wholeDigits > 1) || (!hasMark && size > Number.MAX_SAFE_INTEGER)
  cell.unit = ''
  const mayGroupThousands = decimals === 3 && wholeDigits >= 1 && wholeDigits <= 3 && !startsWithZero
  if (!hasMark) cell.mark = NO_MARK
  else if (mayGroupThousands) cell.mark = hasComma ? AMBIGUOUS_COMMA : AMBIGUOUS_POINT
  else cell.mark = hasComma ? COMMA : POINT
  return true
}

function sizeOfLongNumber(text: string): number {
  return Math.abs(Number(text.includes(',') ? text.replace(',', '.') : text))
}

export const currencyCodes =
  'USD EUR GBP CHF JPY CNY RMB CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON RUB UAH TRY INR BRL MXN ZAR KRW SGD HKD AED ILS'.split(
    ' '
  )
const CURRENCY_CODES = currencyCodes.join('|')
const CURRENCY_SIGN = String.raw`(?:US|AU|CA|NZ|HK|MX|NT|[ACRS])?\p{Sc}`
const UNIT_BEFORE = new RegExp(
  String.raw`^(?:${CURRENCY_SIGN}|%|(?:${CURRENCY_CODES}|kr\.?|S?Fr\.|Rs\.?|Rp)(?= ))`,
  'u'
)
const UNIT_AFTER = new RegExp(
  String.raw`(?:${CURRENCY_SIGN}|[%‰円元]|(?:${CURRENCY_CODES}|kr\.?|zł|Kč|Ft|lei|руб\.?))$`,
  'u'
)
/** The Excel accounting format writes zero as a dash next to the currency sign. */
const ACCOUNTING_ZERO = /^(?:\p{Sc} *-|- *\p{Sc})$/u
/** Fortran writes the exponent with a D. */
const SCIENTIFIC = /^(\d+[.,]?\d*|[.,]\d+)(?:[eE]([-+]?\d{1,3})|[dD]([-+]\d{2,3}))?$/

/**
 * Matches identifiers such as 4410E12 and 930e21. Real scientific notation usually has a point or a signed exponent.
 */
export const CODE_EXPONENT = /^[1-9](?:\d*E|\d{2,}e)\d+$/

/** The sign and the unit around a number's digits. */
interface Affixes {
  isNegative: boolean
  unit: string
}

/** The slow path, for a number with padding, a unit, brackets, thousands separators or an exponent. */
function scanDecorated(text: string, cell: NumberCell): boolean {
  if (text.length > LONGEST_NUMBER) return false
  cell.isDecorated = true
  let start = 0
  let end = text.length
  while (start < end && !isDigit(text.charCodeAt(start))) start++
  while (end > start && !isDigit(text.charCodeAt(end - 1))) end--
  if (start === end) return scanWithoutDigits(text, cell)
  if (text[start - 1] === '.' || text[start - 1] === ',') start--

  const affixes = affixesOf(`${text.slice(0, start)}0${text.slice(end)}`)
  if (!affixes) return false
  if (!scanDigits(text.slice(start, end), exponentOfUnit(affixes.unit), cell)) return false
  if (affixes.isNegative) cell.value = 0 - cell.value
  cell.unit = affixes.unit
  return Number.isFinite(cell.value)
}

export function isDigit(code: number): boolean {
  return code >= CHAR_ZERO && code <= CHAR_NINE
}

function exponentOfUnit(unit: string): number {
  if (unit === '%') return -2
  return unit === '‰' ? -3 : 0
}

/** Handles text without ASCII digits, which may still have full-width digits or be an `ACCOUNTING_ZERO`. */
function scanWithoutDigits(text: string, cell: NumberCell): boolean {
  const isOrdinaryWords = !/[^\w ./]/.test(text)
  if (isOrdinaryWords) return false
  const plain = toPlainCharacters(text.trim())
  if (ACCOUNTING_ZERO.test(plain)) return scanDecorated(plain.replace('-', '0'), cell)
  return /\d/.test(plain) && scanNumber(plain, cell)
}

/** A cache for `affixesOf`. A column has only a few distinct patterns. */
const affixesByPattern = new Map<string, Affixes | null>()
const MAX_CACHED_PATTERNS = 1000

/** Parses a cell whose digits were replaced by a single 0, such as "($0)". Returns null if it is not a valid number. */
function affixesOf(pattern: string): Affixes | null {
  const cached = affixesByPattern.get(pattern)
  if (cached !== undefined) return cached
  if (affixesByPattern.size > MAX_CACHED_PATTERNS) affixesByPattern.clear()
  const affixes = parseAffixes(toPlainCharacters(pattern).trim())
  affixesByPattern.set(pattern, affixes)
  return affixes
}

/** The distance between the code points of a full-width character and its ASCII equivalent. */
const FULL_WIDTH_OFFSET = 0xfee0

/** Removes invisible characters, and converts typographic dashes, spaces and full-width characters to ASCII. */
function toPlainCharacters(text: string): string {
  if (!/[^ -~]/.test(text)) return text
  return text
    .replace(/[\u200b\u200e\u200f\u202a-\u202e]/g, '')
    .replace(/[−–‒‐‑]/g, '-')
    .replace(/[\u00a0\u2007\u2009\u202f]/g, ' ')
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
}

/** Swiss and German prices write whole amounts as 12.- and 12,-. */
const BARE_PATTERN = /^0(?:\.|[.,]--?)?$/

/** Strips at most one sign (or pair of accounting brackets) and one unit, in any order. */
function parseAffixes(pattern: string): Affixes | null {
  let rest = pattern
  let sign = ''
  let unit = ''
  while (!BARE_PATTERN.test(rest)) {
    const unitBefore = UNIT_BEFORE.exec(rest)?.[0]
    const unitAfter = UNIT_AFTER.exec(rest)?.[0]
    if (!sign && /^\(.*\)$/.test(rest)) {
      sign = '-'
      rest = rest.slice(1, -1)
    } else if (!sign && /^[-+]/.test(rest)) {
      sign = rest[0]
      rest = rest.slice(1)
    } else if (!unit && unitBefore) {
      unit = unitBefore
      rest = rest.slice(unit.length)
    } else if (!unit && unitAfter) {
      unit = unitAfter
      rest = rest.slice(0, -unit.length)
    } else if (!sign && rest.endsWith('-')) {
      sign = '-'
      rest = rest.slice(0, -1)
    } else {
      return null
    }
    rest = rest.trim()
  }
  return { isNegative: sign === '-', unit }
}

/** Parses a cell from its first digit to its last, and multiplies the value by 10 ** `unitExponent`. */
function scanDigits(digits: string, unitExponent: number, cell: NumberCell): boolean {
  if (scanPlain(digits, cell)) {
    // Parsing again rounds once, where dividing by 100 would round twice.
    if (unitExponent !== 0) cell.value = Number(`${digits.replace(',', '.')}e${unitExponent}`)
    return true
  }
  return scanGrouped(digits, unitExponent, cell) || scanScientific(digits, unitExponent, cell)
}

function scanScientific(digits: string, unitExponent: number, cell: NumberCell): boolean {
  const match = SCIENTIFIC.exec(digits.replace('−', '-'))
  if (!match) return false
  const [, mantissa, exponent, fortranExponent] = match
  const power = Number(exponent ?? fortranExponent ?? 0) + unitExponent
  cell.value = Number(`${mantissa.replace(',', '.')}e${power}`)
  if (mantissa.includes('.')) cell.mark = POINT
  else if (mantissa.includes(',')) cell.mark = COMMA
  else cell.mark = NO_MARK
  cell.looksLikeCode = /^0\d/.test(digits) || /^\d+$/.test(digits) || CODE_EXPONENT.test(digits)
  return true
}

/** Matches groups of three digits, or Indian grouping (12,34,567), optionally followed by decimals. */
const GROUPED =
  /^(?:[1-9]\d{0,2}([., '’\u00a0\u2007\u2009\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?)$/

function scanGrouped(digits: string, unitExponent: number, cell: NumberCell): boolean {
  if (!GROUPED.test(digits)) return false
  let mantissa = 0
  let groupSeparator = ''
  let lastMarkIndex = 0
  for (let at = 0; at < digits.length; at++) {
    const code = digits.charCodeAt(at)
    if (isDigit(code)) mantissa = mantissa * 10 + (code - CHAR_ZERO)
    else {
      groupSeparator ||= digits[at]
      lastMarkIndex = at
    }
  }
  const decimalMark = digits[lastMarkIndex] === groupSeparator ? '' : digits[lastMarkIndex]
  const decimals = decimalMark ? digits.length - lastMarkIndex - 1 : 0
  const power = decimals - unitExponent
  const isExact = mantissa < POWERS_OF_TEN[EXACT_DIGITS] && power <= EXACT_DIGITS
  cell.value = isExact ? mantissa / POWERS_OF_TEN[power] : Number(`${digits.replace(/\D/g, '')}e${-power}`)
  if (decimalMark === '.' || groupSeparator === ',') cell.mark = POINT
  else if (decimalMark === ',' || groupSeparator === '.') cell.mark = COMMA
  else cell.mark = NO_MARK
  cell.looksLikeCode = !decimalMark && cell.value > Number.MAX_SAFE_INTEGER
  return true
}

export function otherMark(decimalMark: DecimalMark): DecimalMark {
  return decimalMark === '.' ? ',' : '.'
}

/** Returns the mark kind of a cell such as 1.234 or 1,234 that is written with `mark`. */
export function ambiguousKind(mark: DecimalMark): number {
  return mark === '.' ? AMBIGUOUS_POINT : AMBIGUOUS_COMMA
}

/** Returns the final value of a scanned cell, once the column's decimal mark is known. */
export function applyDecimalMark(decimalMark: DecimalMark, value: number, markKind: number): number {
  const groupsThousands = markKind === ambiguousKind(otherMark(decimalMark))
  // Multiplies by 1000 and rounds to three decimals, the most that a cell can have (with a per-mille sign).
  return groupsThousands ? Math.round(value * 1e6) / 1e3 : value
}

/** Whether a cell with this kind of mark can only be read with the other decimal mark. */
export function contradicts(decimalMark: DecimalMark, markKind: number): boolean {
  return markKind === (decimalMark === '.' ? COMMA : POINT)
}

/** The decimal mark of most of the unambiguous cells. `markCounts` is indexed by mark kind. */
export function majorityMark(markCounts: ArrayLike<number>): DecimalMark | undefined {
  if (markCounts[POINT] + markCounts[COMMA] === 0) return undefined
  return markCounts[POINT] >= markCounts[COMMA] ? '.' : ','
}

const scratch = new NumberCell()

export function isNumber(text: string): boolean {
  return scanNumber(text, scratch)
}

/** Returns NaN if the content is not a number. `decimalMark` is used only for ambiguous cells such as 1,234. */
export function parseNumber(content: FileCell, decimalMark: DecimalMark = '.'): number {
  return scanNumber(content, scratch) ? applyDecimalMark(decimalMark, scratch.value, scratch.mark) : NaN
}

/**
 * True if a typed number may be read in two ways. For someone who writes decimal commas, both 1.250 and 1,250 may mean
 * 1250, since Margin shows that number as 1,250. From anyone, 1.000 may mean 1000.
 */
export function mayGroupThousands(typed: string, writesDecimalCommas: boolean): boolean {
  return /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/.test(typed) && (writesDecimalCommas || typed.endsWith('.000'))
}

export function describeAmbiguousNumber(typed: string): string {
  // With more or fewer than three decimals, the mark can no longer separate thousands.
  const withDecimals = typed.endsWith('0') ? typed.replace(/[.,]?0{1,3}$/, '') : `${typed}0`
  return `${typed} can be read in two ways. Write ${typed.replace(/[.,]/, '')} or ${withDecimals}.`
}

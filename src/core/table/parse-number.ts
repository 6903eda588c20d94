import type { FileCell } from './batch'
import type { DecimalMark } from './read-options'

/** What one cell says about the decimal mark. */
export const NO_MARK = 0
export const POINT = 1
export const COMMA = 2
/** As in 1.234 and 1,234, where the mark may as well group thousands. */
export const UNSURE_POINT = 3
export const UNSURE_COMMA = 4

/** Filled in place, so that reading millions of cells allocates nothing. */
export class NumberCell {
  /** An unsure mark is taken as the decimal mark here. */
  value = 0.5
  mark = NO_MARK
  /** It has a leading zero, more digits than a double holds, or a `CODE_EXPONENT`: a number would lose something. */
  code = false
  /** Its currency or percent sign. */
  unit = ''
}

const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`))
const LONGEST_NUMBER = 400

/** Reads a number in any common notation into `cell`. False if the text is not one. */
export function scanNumber(text: FileCell, cell: NumberCell): boolean {
  return typeof text === 'number'
    ? takeStored(text, cell)
    : scanPlain(text, cell) || scanDecorated(text, cell)
}

/** A stored number has the mark that its text would have, so that it says the same of the cells of text around it. */
function takeStored(value: number, cell: NumberCell): true {
  const size = Math.abs(value)
  const threeDecimals = Math.round(size * 1000) / 1000 === size && Math.round(size * 100) / 100 !== size
  cell.value = value + 0
  cell.mark = Number.isInteger(value)
    ? NO_MARK
    : threeDecimals && size > 1 && size < 1000
      ? UNSURE_POINT
      : POINT
  cell.code = false
  cell.unit = ''
  return true
}

/** The fast path: an optional minus, digits, and at most one mark. */
function scanPlain(text: string, cell: NumberCell): boolean {
  const length = text.length
  if (length === 0 || length > 40) return false
  const start = text.charCodeAt(0) === 45 ? 1 : 0
  let mantissa = 0
  let markAt = -1
  for (let at = start; at < length; at++) {
    const digit = text.charCodeAt(at) - 48
    if (digit >= 0 && digit <= 9) mantissa = mantissa * 10 + digit
    else if ((digit === -2 || digit === -4) && markAt < 0 && at < length - 1) markAt = at
    else return false
  }
  if (length === start) return false
  const whole = (markAt < 0 ? length : markAt) - start
  const decimals = markAt < 0 ? 0 : length - markAt - 1
  const zeroFirst = text.charCodeAt(start) === 48
  const comma = markAt >= 0 && text.charCodeAt(markAt) === 44
  // Up to 15 digits both operands are exact, so the quotient is the correctly rounded value.
  const size =
    whole + decimals <= 15
      ? mantissa / POWERS_OF_TEN[decimals]
      : Math.abs(Number(comma ? text.replace(',', '.') : text))
  cell.value = start === 1 ? 0 - size : size
  cell.code = (zeroFirst && whole > 1) || (markAt < 0 && size > Number.MAX_SAFE_INTEGER)
  cell.unit = ''
  if (markAt < 0) cell.mark = NO_MARK
  else if (decimals === 3 && whole >= 1 && whole <= 3 && !zeroFirst)
    cell.mark = comma ? UNSURE_COMMA : UNSURE_POINT
  else cell.mark = comma ? COMMA : POINT
  return true
}

const CODES =
  'USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|RUB|UAH|TRY|INR|BRL|MXN|ZAR|KRW|SGD|HKD|AED|ILS'
const SYMBOL = String.raw`(?:US|AU|CA|NZ|HK|MX|NT|[ACRS])?\p{Sc}`
const BEFORE = new RegExp(String.raw`^(?:${SYMBOL}|%|(?:${CODES}|kr\.?|S?Fr\.|Rs\.?|Rp)(?= ))`, 'u')
const AFTER = new RegExp(String.raw`(?:${SYMBOL}|[%‰円元]|(?:${CODES}|kr\.?|zł|Kč|Ft|lei|руб\.?))$`, 'u')
/** Excel's accounting format writes zero as a dash beside the currency. */
const ACCOUNTING_ZERO = /^(?:\p{Sc} *-|- *\p{Sc})$/u
const SCIENTIFIC = /^(\d+[.,]?\d*|[.,]\d+)(?:[eE]([-+]?\d{1,3})|[dD]([-+]\d{2,3}))?$/

/** As in the code 4410E12 or the hash 930e21. A program that writes an exponent gives it a sign, or writes a point. */
export const CODE_EXPONENT = /^[1-9](?:\d*E|\d{2,}e)\d+$/

/** What stands around a number's digits. */
interface Affixes {
  negative: boolean
  unit: string
}

/** A column has few patterns of affixes, and each is worked out once. A pattern has 0 for the digits. */
const affixesByPattern = new Map<string, Affixes | null>()

function scanDecorated(text: string, cell: NumberCell): boolean {
  if (text.length > LONGEST_NUMBER) return false
  let start = 0
  let end = text.length
  while (start < end && !isDigit(text.charCodeAt(start))) start++
  while (end > start && !isDigit(text.charCodeAt(end - 1))) end--
  if (start === end) return /[^\w ./]/.test(text) && scanDigitless(text, cell)
  if (text[start - 1] === '.' || text[start - 1] === ',') start--
  const affixes = affixesOf(`${text.slice(0, start)}0${text.slice(end)}`)
  if (!affixes) return false
  const shift = affixes.unit === '%' ? -2 : affixes.unit === '‰' ? -3 : 0
  if (!scanDigits(text.slice(start, end), shift, cell)) return false
  if (affixes.negative) cell.value = 0 - cell.value
  cell.unit = affixes.unit
  return Number.isFinite(cell.value)
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57
}

/** Full-width digits, or the accountant's dash. */
function scanDigitless(text: string, cell: NumberCell): boolean {
  const plain = normalise(text.trim())
  if (ACCOUNTING_ZERO.test(plain)) return scanDecorated(plain.replace('-', '0'), cell)
  return /\d/.test(plain) && scanNumber(plain, cell)
}

function affixesOf(pattern: string): Affixes | null {
  let affixes = affixesByPattern.get(pattern)
  if (affixes !== undefined) return affixes
  if (affixesByPattern.size > 1000) affixesByPattern.clear()
  affixesByPattern.set(pattern, (affixes = parseAffixes(normalise(pattern).trim())))
  return affixes
}

function normalise(text: string): string {
  if (!/[^ -~]/.test(text)) return text
  return text
    .replace(/[\u200b\u200e\u200f\u202a-\u202e]/g, '')
    .replace(/[−–‒‐‑]/g, '-')
    .replace(/[\u00a0\u2007\u2009\u202f]/g, ' ')
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
}

/** Takes off one sign (or accounting brackets) and one unit, in whichever order they are nested. */
function parseAffixes(text: string): Affixes | null {
  let sign = ''
  let unit = ''
  for (let layer = 0; layer < 3; layer++) {
    // Swiss and German prices write whole amounts as 12.- and 12,-.
    if (/^0(?:\.|[.,]--?)?$/.test(text)) return { negative: sign === '-', unit }
    const before = unit ? undefined : BEFORE.exec(text)?.[0]
    const after = unit || before ? undefined : AFTER.exec(text)?.[0]
    if (!sign && /^\(.*\)$/.test(text)) [sign, text] = ['-', text.slice(1, -1)]
    else if (!sign && /^[-+]/.test(text)) [sign, text] = [text[0], text.slice(1)]
    else if (before) [unit, text] = [before, text.slice(before.length)]
    else if (after) [unit, text] = [after, text.slice(0, -after.length)]
    else if (!sign && text.endsWith('-')) [sign, text] = ['-', text.slice(0, -1)]
    else return null
    text = text.trim()
  }
  return null
}

function scanDigits(digits: string, shift: number, cell: NumberCell): boolean {
  if (scanPlain(digits, cell)) {
    if (shift !== 0) cell.value = Number(`${digits.replace(',', '.')}e${shift}`)
    return true
  }
  if (scanGrouped(digits, shift, cell)) return true
  const scientific = SCIENTIFIC.exec(digits.replace('−', '-'))
  if (!scientific) return false
  const [, mantissa, exponent, fortranExponent] = scientific
  const power = Number(exponent ?? fortranExponent ?? 0)
  cell.value = Number(`${mantissa.replace(',', '.')}e${power + shift}`)
  cell.mark = mantissa.includes('.') ? POINT : mantissa.includes(',') ? COMMA : NO_MARK
  cell.code = /^0\d/.test(digits) || /^\d+$/.test(digits) || CODE_EXPONENT.test(digits)
  return true
}

/** Groups of three, or the Indian 12,34,567. Then perhaps decimals, after another mark. */
const GROUPED =
  /^(?:[1-9]\d{0,2}([., '’\u00a0\u2007\u2009\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?)$/

function scanGrouped(digits: string, shift: number, cell: NumberCell): boolean {
  if (!GROUPED.test(digits)) return false
  let mantissa = 0
  let group = ''
  let last = ''
  let lastAt = 0
  for (let at = 0; at < digits.length; at++) {
    const code = digits.charCodeAt(at)
    if (isDigit(code)) mantissa = mantissa * 10 + (code - 48)
    else {
      last = digits[(lastAt = at)]
      group ||= last
    }
  }
  const mark = last === group ? '' : last
  const power = (mark ? digits.length - lastAt - 1 : 0) - shift
  const exact = mantissa < 1e15 && power < POWERS_OF_TEN.length
  cell.value = exact ? mantissa / POWERS_OF_TEN[power] : Number(`${digits.replace(/\D/g, '')}e${-power}`)
  cell.mark = mark === '.' || group === ',' ? POINT : mark === ',' || group === '.' ? COMMA : NO_MARK
  cell.code = !mark && cell.value > Number.MAX_SAFE_INTEGER
  return true
}

/** The value of a scanned cell in a column with this decimal mark. */
export function valueUnder(decimalMark: DecimalMark, value: number, mark: number): number {
  const groupsThousands = mark === (decimalMark === '.' ? UNSURE_COMMA : UNSURE_POINT)
  // The product has at most three decimals, which a per-mille sign gives it.
  return groupsThousands ? Math.round(value * 1e6) / 1e3 : value
}

/** The cell can only be read with the other decimal mark. */
export function contradicts(decimalMark: DecimalMark, mark: number): boolean {
  return mark === (decimalMark === '.' ? COMMA : POINT)
}

/** The mark that most of the clear cells show, given the count of cells of each kind. */
export function clearMark(counts: ArrayLike<number>): DecimalMark | undefined {
  if (counts[POINT] + counts[COMMA] === 0) return undefined
  return counts[POINT] >= counts[COMMA] ? '.' : ','
}

const scratch = new NumberCell()

export function isNumber(text: string): boolean {
  return scanNumber(text, scratch)
}

/** NaN if the text is no number. `decimalMark` only settles a cell that can be read both ways. */
export function parseNumber(text: FileCell, decimalMark: DecimalMark = '.'): number {
  return scanNumber(text, scratch) ? valueUnder(decimalMark, scratch.value, scratch.mark) : NaN
}

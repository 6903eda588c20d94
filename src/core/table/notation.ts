// Tells the common ways to write a number or a date from the rare ones. Exported SQL can read only the common ones.
import { currencyCodes, isDigit } from './parse-number'

/** The units that can stand beside a number in the common notation. A dot after one, as in "kr.", is ignored. */
export const commonUnits = [
  ...'$€£¥₹%',
  ...currencyCodes,
  'US$',
  'A$',
  'C$',
  'R$',
  'kr',
  'Fr',
  'zł',
  'Kč',
  'Ft'
]

export const ENGLISH_MONTHS =
  'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER'.split(' ')

const AROUND = '[ \u00a0(<>=≤≥-]*'
const UNIT = `(?:(?:${commonUnits.join('|').replaceAll('$', '\\$')})(?:\\.(?= |$))?)?`
const GROUPED = String.raw`[1-9]\d{0,2}(?:[,.' \u00a0\u202f]\d{3})+(?:[.,]\d+)?`
const DIGITS = String.raw`(?:\d*[.,]?\d+|${GROUPED}|-)`
const SCIENTIFIC = String.raw`[-+]?\d+\.?\d*(?:[eE][-+]?\d{1,2})?`
const COMMON_NUMBER = new RegExp(
  `^(?:${SCIENTIFIC}|${AROUND}${UNIT}${AROUND}${DIGITS}[ \u00a0)]*${UNIT}[ )-]*)$`
)

const MONTH = `(?:${ENGLISH_MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|')})`
const YEAR = String.raw`(?:\d\d|\d{4})`
const DAY = [
  String.raw`\d{1,4}(?<separator>[-/.])\d\d?\k<separator>\d{1,4}`,
  String.raw`\d\d?[-/ ]?${MONTH}[-/ ]?${YEAR}`,
  String.raw`${MONTH}[-/ ]\d\d?(?:, |[-/ ])${YEAR}`
].join('|')
const CLOCK = String.raw`(?:[01]?\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M|Z|[-+]\d\d(?::\d\d)?)?`
const COMMON_DATE = new RegExp(String.raw`^(?:\d{4}-\d\d|(?:${DAY})(?:(?:T|,? )${CLOCK})?)$`, 'i')

const COMMON_CLOCK = /^-?\d+:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?$/i

/** Hides a cell's digits, so that a model can keep its notation and none of its data. */
const masked = (text: string): string => text.replace(/\p{Nd}/gu, '0')

/** For a cell that is a number, returns its notation if that is rare, as in "0,00,000 руб". */
export function rareNumberNotation(text: string): string | undefined {
  return COMMON_NUMBER.test(text.trim()) ? undefined : masked(text.trim())
}

/** True if two texts have digits in the same places, and are equal elsewhere. They then have the same notation. */
export function differOnlyInDigits(text: string, other: string): boolean {
  if (text.length !== other.length) return false
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    const otherCode = other.charCodeAt(at)
    if (code !== otherCode && !(isDigit(code) && isDigit(otherCode))) return false
  }
  return true
}

/** For a cell that is a date, returns its notation if that is rare, as in "00. März 0000". */
export function rareDateNotation(text: string): string | undefined {
  return COMMON_DATE.test(text.trim()) ? undefined : masked(text.trim())
}

/** For a cell that is a time or a duration, returns its notation if that is rare, as in "0 days 00:00:00". */
export function rareClockNotation(text: string): string | undefined {
  return COMMON_CLOCK.test(text.trim()) ? undefined : masked(text.trim())
}

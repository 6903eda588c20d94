// Parses one cell as a date, in every possible order of day, month and year.
import { MILLISECONDS_PER_DAY, SECONDS_PER_DAY } from '../numeric/calendar'
import { hourOfDay } from './clock'
import { type DateOrder, dateOrders } from './read-options'

/**
 * A cell's days since 1970 for each order of day, month and year, by the clock as it is written. NaN where the date is
 * invalid in that order.
 */
export interface DateCell extends Record<DateOrder, number> {
  /** The order matters, because the cell neither starts with a full year nor names its month. */
  dependsOnOrder: boolean
  /** The year has two digits. */
  hasShortYear: boolean
  /** How many milliseconds the cell's clock is ahead of UTC. Null if the cell names no time zone. */
  offset: number | null
}

/** Two-digit years are first placed in the 100 years from this year. The column may choose another century later. */
export const SCANNED_FIRST_YEAR = 1950

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'nb', 'pl', 'tr', 'ru']
let monthsByName: Map<string, number> | undefined

function monthNamed(name: string): number {
  monthsByName ??= listMonths()
  return monthsByName.get(name.toLowerCase()) ?? NaN
}

/** Common spellings that `Intl` does not provide. */
const OTHER_MONTH_NAMES = { sept: 9, mrz: 3, mär: 3, jän: 1, jänner: 1 }

/** Maps month names to month numbers. If two languages share a name, the first in `LANGUAGES` wins. */
function listMonths(): Map<string, number> {
  const months = new Map(Object.entries(OTHER_MONTH_NAMES))
  for (const language of LANGUAGES)
    for (const style of ['long', 'short'] as const) {
      const format = new Intl.DateTimeFormat(language, { month: style, day: 'numeric', timeZone: 'UTC' })
      for (let month = 1; month <= 12; month++) {
        const part = format.formatToParts(Date.UTC(2001, month - 1)).find(({ type }) => type === 'month')
        const name = part?.value.toLowerCase().replace('.', '') ?? ''
        if (!months.has(name)) months.set(name, month)
      }
    }
  return months
}

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365]
/** The number of 1970-01-01, where 0001-01-01 is day 1. */
const ORDINAL_OF_1970 = 719_163

/** Returns NaN if there is no such day. This arithmetic is many times faster than Date.UTC. */
export function daysSince1970(year: number, month: number, day: number): number {
  // The negated condition also rejects NaN.
  if (!(year >= 100 && month >= 1 && month <= 12 && day >= 1)) return NaN
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0)
  const daysBeforeMonth = DAYS_BEFORE_MONTH[month - 1] + (isLeapYear && month > 2 ? 1 : 0)
  const daysToMonthEnd = DAYS_BEFORE_MONTH[month] + (isLeapYear && month >= 2 ? 1 : 0)
  if (daysBeforeMonth + day > daysToMonthEnd) return NaN
  const pastYears = year - 1
  const pastLeapDays = Math.floor(pastYears / 4) - Math.floor(pastYears / 100) + Math.floor(pastYears / 400)
  return 365 * pastYears + pastLeapDays + daysBeforeMonth + day - ORDINAL_OF_1970
}

/** Parses a year of two or four digits. Returns NaN for other lengths. */
function parseYear(digits: string): number {
  const year = Number(digits)
  if (digits.length === 2) return year + (year < SCANNED_FIRST_YEAR % 100 ? 2000 : 1900)
  return digits.length === 4 ? year : NaN
}

const ZONE_HOURS = new Map(
  Object.entries({ Z: 0, UTC: 0, GMT: 0, CET: 1, CEST: 2, EST: -5, EDT: -4, PST: -8, PDT: -7 })
)
const ZONE_NAMES = [...ZONE_HOURS.keys()].join('|')
const ZONE = String.raw`(?: ?(?<zone>${ZONE_NAMES}))?(?: ?(?<sign>[-+])(?<hours>\d\d?):?(?<minutes>\d\d)?)?`
const CLOCK = String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap]))`
/** Matches a time of day. The year may follow it (Unix `date`, Java), and a colon may precede it (SAS). */
const TIME = new RegExp(
  String.raw`(?:T|,? (?:at )?|(?<=\p{L}\d\d|\d{4}):)${CLOCK}(?: ?(?<meridiem>[ap])\.?m\.?)?${ZONE}(?<year> \d{4})?$`,
  'iu'
)

const MAX_OFFSET_MINUTES = 14 * 60

/**
 * Returns the time after midnight, which is NaN if it is invalid, and the offset from UTC. Both are in milliseconds.
 */
function readTime(parts: Record<string, string | undefined>): { timeOfDay: number; offset: number | null } {
  const hour = hourOfDay(Number(parts.hour), parts.meridiem)
  const minute = Number(parts.minute ?? 0)
  const second = Number(parts.second?.replace(',', '.') ?? 0)
  const timeOfDay = Math.round(((hour * 60 + minute) * 60 + second) * 1000)

  const { zone = 'Z', sign, hours = '0', minutes = '0' } = parts
  const statedMinutes = Number(hours) * 60 + Number(minutes)
  const zoneMinutes = 60 * (ZONE_HOURS.get(zone.toUpperCase()) ?? 0)
  const offsetMinutes = zoneMinutes + (sign === '-' ? -statedMinutes : statedMinutes)
  // A minute may end with a leap second.
  const isValid =
    timeOfDay <= MILLISECONDS_PER_DAY && minute < 60 && second < 61 && statedMinutes <= MAX_OFFSET_MINUTES
  const namesZone = parts.zone !== undefined || sign !== undefined
  return { timeOfDay: isValid ? timeOfDay : NaN, offset: namesZone ? offsetMinutes * 60_000 : null }
}

/** Matches 2024-03-28 and 2024年3月28日. */
const YEAR_FIRST = /^(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일])$/
/** Matches 28.03.2024 and 3/28/24. */
const NUMERIC = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})$/
const WEEKDAY = /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |\p{L}{2,}\.?, (?=\d\d?\D))/iu
/** These three patterns match "28th of March 2024", "March 28, 2024" and "2024-Mar-28" respectively. */
const DAY_FIRST =
  /^(\d\d?)(?:st|nd|rd|th|er)?\.?[-/ ]?(?:of |de )?(\p{L}{3,})\.?,?[-/ ]?(?:de )?(\d\d|\d{4})$/iu
const MONTH_FIRST = /^(\p{L}{3,})\.?[-/ ]?(\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d\d|\d{4})$/iu
const YEAR_THEN_NAME = /^(\d{4})[-/ ](\p{L}{3,})\.?[-/ ](\d\d?)$/u

/** A date that is the same in every order. */
function unambiguousDate(days: number, hasShortYear = false): DateCell {
  return { dmy: days, mdy: days, ymd: days, dependsOnOrder: false, hasShortYear, offset: null }
}

function dateWithMonthName(year: string, month: string, day: string): DateCell {
  return unambiguousDate(daysSince1970(parseYear(year), monthNamed(month), Number(day)), year.length === 2)
}

/** Reads a date that has no time. */
function readDay(text: string): DateCell | null {
  const yearFirst = YEAR_FIRST.exec(text)
  if (yearFirst) {
    const [, year, , month, day, asianMonth, asianDay] = yearFirst
    return unambiguousDate(daysSince1970(Number(year), Number(month ?? asianMonth), Number(day ?? asianDay)))
  }
  const numeric = NUMERIC.exec(text)
  if (numeric) return readNumericDay(numeric)
  const dayFirst = DAY_FIRST.exec(text)
  if (dayFirst) {
    const [, day, month, year] = dayFirst
    return dateWithMonthName(year, month, day)
  }
  const monthFirst = MONTH_FIRST.exec(text)
  if (monthFirst) {
    const [, month, day, year] = monthFirst
    return dateWithMonthName(year, month, day)
  }
  const yearThenName = YEAR_THEN_NAME.exec(text)
  if (!yearThenName) return null
  const [, year, month, day] = yearThenName
  return dateWithMonthName(year, month, day)
}

function readNumericDay(match: RegExpExecArray): DateCell | null {
  const [, first, separator, second, third] = match
  const hasShortYear = third.length === 2
  // Text such as 1.2.10 is probably a version or section number.
  if (separator === '.' && hasShortYear && first.length + second.length < 4) return null
  return {
    dmy: daysSince1970(parseYear(third), Number(second), Number(first)),
    mdy: daysSince1970(parseYear(third), Number(first), Number(second)),
    ymd: hasShortYear ? daysSince1970(parseYear(first), Number(second), Number(third)) : NaN,
    dependsOnOrder: true,
    hasShortYear,
    offset: null
  }
}

/** The days from 1899-12-30, where a spreadsheet's serial numbers start, to 1970-01-01. */
export const SERIAL_OF_1970 = 25_569

/** Matches a spreadsheet serial number for a day from 1927 to 2173. */
export const SERIAL = /^\d{5}(?:[.,]\d+)?$/
const EIGHT_DIGITS = /^(\d{4})(\d\d)(\d\d)$/
const YEAR_AND_MONTH = /^(\d{4})(?:[-/](\d\d?))?$/
const MONTH_AND_YEAR = /^(?:(\d\d?)|(\p{L}{3,})\.?)[-/. ](\d{4})$/u

/** Reads the forms that are dates only in a column known to hold dates: 20240328, 2024-03, Mar 2024, 2024, 45379. */
function readLooseDay(text: string): DateCell | null {
  const yearFirst = EIGHT_DIGITS.exec(text) ?? YEAR_AND_MONTH.exec(text)
  if (yearFirst) {
    const [, year, month = '1', day = '1'] = yearFirst
    return unambiguousDate(daysSince1970(Number(year), Number(month), Number(day)))
  }
  const monthFirst = MONTH_AND_YEAR.exec(text)
  if (monthFirst) {
    const [, monthNumber, monthName, year] = monthFirst
    const month = monthNumber ? Number(monthNumber) : monthNamed(monthName)
    return unambiguousDate(daysSince1970(Number(year), month, 1))
  }
  if (!SERIAL.test(text)) return null
  const days = Number(text.replace(',', '.')) - SERIAL_OF_1970
  return unambiguousDate(Math.round(days * SECONDS_PER_DAY) / SECONDS_PER_DAY)
}

/** Matches the fixed-width forms that databases and spreadsheets write. */
const FIXED =
  /^(?:\d{4}-\d\d-\d\d|\d\d([-/.])\d\d\1\d{4})(?:[T ][012]\d:[0-5]\d(?::[0-5]\d(?:\.\d{3})?Z?)?)?$/
const CODE_OF_ZERO = 48

/** The number in the two digits from `start`, or 0 if the text ends before them. */
function twoDigits(text: string, start: number): number {
  if (start + 1 >= text.length) return 0
  return (text.charCodeAt(start) - CODE_OF_ZERO) * 10 + text.charCodeAt(start + 1) - CODE_OF_ZERO
}

/**
 * The fast path, for a text that matches `FIXED`. The parts start at these offsets:
 *
 *     2024-03-28 09:30:00.500      28.03.2024 09:30:00.500
 *     0    5  8  11 14 17 20       0  3  6
 */
function readFixed(text: string): DateCell | null {
  const seconds = (twoDigits(text, 11) * 60 + twoDigits(text, 14)) * 60 + twoDigits(text, 17)
  const milliseconds = text.length > 22 ? Number(text.slice(20, 23)) : 0
  const timeOfDay = seconds * 1000 + milliseconds
  if (timeOfDay > MILLISECONDS_PER_DAY) return null
  const offset = text.endsWith('Z') ? 0 : null

  if (text[4] === '-') {
    const year = twoDigits(text, 0) * 100 + twoDigits(text, 2)
    const days = daysSince1970(year, twoDigits(text, 5), twoDigits(text, 8))
    if (Number.isNaN(days)) return null
    const cell = unambiguousDate((days * MILLISECONDS_PER_DAY + timeOfDay) / MILLISECONDS_PER_DAY)
    cell.offset = offset
    return cell
  }
  const first = twoDigits(text, 0)
  const second = twoDigits(text, 3)
  const year = twoDigits(text, 6) * 100 + twoDigits(text, 8)
  const dmy = (daysSince1970(year, second, first) * MILLISECONDS_PER_DAY + timeOfDay) / MILLISECONDS_PER_DAY
  const mdy = (daysSince1970(year, first, second) * MILLISECONDS_PER_DAY + timeOfDay) / MILLISECONDS_PER_DAY
  if (Number.isNaN(dmy) && Number.isNaN(mdy)) return null
  return { dmy, mdy, ymd: NaN, dependsOnOrder: true, hasShortYear: false, offset }
}

/** Matches the ISO 8601 basic form, such as 20141013T093000, and the same with a space or with colons. */
const COMPACT = /^(\d{4})(\d\d)(\d\d)[T ](\d\d):?(\d\d)(?::?(\d\d))?/
/** Matches 20141013093000, which is a date only in a column known to hold dates. */
const DIGITS_WITH_TIME = /^(\d{8})(\d{4}|\d{6})$/
const LONGEST_DATE = 80

/** Rewrites the basic form as 2014-10-13T09:30:00. Returns other text unchanged. */
function expandCompact(text: string): string {
  const match = COMPACT.exec(text)
  if (!match) return text
  const [whole, year, month, day, hour, minute, second = '00'] = match
  return `${year}-${month}-${day}T${hour}:${minute}:${second}${text.slice(whole.length)}`
}

/** Returns null if the text is not a valid date in any order. */
export function scanDate(text: string): DateCell | null {
  return readDate(text, false)
}

/** Like `scanDate`, for a column that is known to hold dates. Also accepts forms such as 2024-03 and 45379. */
export function scanDateLoosely(text: string): DateCell | null {
  return readDate(text, true)
}

function readDate(typed: string, isLoose: boolean): DateCell | null {
  if (typed.length > LONGEST_DATE) return null
  if (FIXED.test(typed)) return readFixed(typed)
  const spaced = typed.trim().replace(/\s+/g, ' ')
  const text = expandCompact(isLoose ? spaced.replace(DIGITS_WITH_TIME, '$1T$2') : spaced)
  const time = TIME.exec(text)
  const day = time ? text.slice(0, time.index) + (time.groups?.year ?? '') : text
  let cell = readDay(day) ?? readDay(day.replace(WEEKDAY, ''))
  if (!cell && isLoose) cell = readLooseDay(day)
  if (!cell) return null
  if (time?.groups) {
    const { timeOfDay, offset } = readTime(time.groups)
    for (const order of dateOrders)
      cell[order] = (cell[order] * MILLISECONDS_PER_DAY + timeOfDay) / MILLISECONDS_PER_DAY
    cell.offset = offset
  }
  return dateOrders.some((order) => !Number.isNaN(cell[order])) ? cell : null
}

/** Converts a time on a clock that is `offset` milliseconds ahead of UTC. */
export function inUtc(days: number, offset: number | null): number {
  return offset ? (Math.round(days * MILLISECONDS_PER_DAY) - offset) / MILLISECONDS_PER_DAY : days
}

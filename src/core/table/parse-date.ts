import { type DateOrder, dateOrders } from './read-options'

/** A cell's days since 1970 under each order of its parts, and NaN where that order gives no date. */
export interface DateCell extends Record<DateOrder, number> {
  /** The order matters: it is neither year first nor written with a month's name. */
  ordered: boolean
  shortYear: boolean
  /** It had an offset from UTC, which was applied. */
  shifted: boolean
}

export const DAY = 86_400_000
/** A cell's year of two digits is scanned into the hundred years from this one. Its column may then move it. */
export const SCANNED_FIRST_YEAR = 1950

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'nb', 'pl', 'tr', 'ru']
let monthsByName: Map<string, number> | undefined

function monthNamed(name: string): number {
  monthsByName ??= listMonths()
  return monthsByName.get(name.toLowerCase()) ?? NaN
}

function listMonths(): Map<string, number> {
  const months = new Map(Object.entries({ sept: 9, mrz: 3, mär: 3, jän: 1, jänner: 1 }))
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

/** The Gregorian calendar by arithmetic, which is many times faster than Date.UTC. */
export function daysOf(year: number, month: number, day: number): number {
  if (!(year >= 100 && month >= 1 && month <= 12 && day >= 1)) return NaN
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0
  const before = DAYS_BEFORE_MONTH[month - 1]
  if (day > DAYS_BEFORE_MONTH[month] - before + (month === 2 ? leap : 0)) return NaN
  const past = year - 1
  const leapDays =
    Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400) + (month > 2 ? leap : 0)
  return 365 * past + leapDays + before + day - 719_163
}

function yearOf(digits: string): number {
  const year = Number(digits)
  if (digits.length === 2) return year + (year < SCANNED_FIRST_YEAR % 100 ? 2000 : 1900)
  return digits.length === 4 ? year : NaN
}

const ZONE_HOURS = new Map(
  Object.entries({ Z: 0, UTC: 0, GMT: 0, CET: 1, CEST: 2, EST: -5, EDT: -4, PST: -8, PDT: -7 })
)
const ZONE = String.raw`(?: ?(?<zone>${[...ZONE_HOURS.keys()].join('|')}))?(?: ?(?<sign>[-+])(?<hours>\d\d?):?(?<minutes>\d\d)?)?`
const CLOCK = String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap]))`
/** The year may follow the time, as `date` and Java print it. A colon may precede it, as in SAS. */
const TIME = new RegExp(
  String.raw`(?:T|,? (?:at )?|(?<=\p{L}\d\d|\d{4}):)${CLOCK}(?: ?(?<half>[ap])\.?m\.?)?${ZONE}(?<year> \d{4})?$`,
  'iu'
)

/** Milliseconds after midnight, and the offset from UTC. */
function readTime(parts: Record<string, string | undefined>): { clock: number; offset: number } {
  const { half, zone = 'Z', sign, hours = '0', minutes = '0' } = parts
  let hour = Number(parts.hour)
  const minute = Number(parts.minute ?? 0)
  const second = Number(parts.second?.replace(',', '.') ?? 0)
  if (half) hour = hour > 12 ? NaN : (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0)
  const clock = Math.round(((hour * 60 + minute) * 60 + second) * 1000)
  const stated = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
  const valid = clock <= DAY && minute < 60 && second < 61 && Math.abs(stated) <= 14 * 60
  return {
    clock: valid ? clock : NaN,
    offset: (stated + 60 * (ZONE_HOURS.get(zone.toUpperCase()) ?? 0)) * 60_000
  }
}

const YEAR_FIRST = /^(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일])$/
const NUMERIC = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})$/
const WEEKDAY = /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |\p{L}{2,}\.?, (?=\d\d?\D))/iu
const DAY_FIRST =
  /^(\d\d?)(?:st|nd|rd|th|er)?\.?[-/ ]?(?:of |de )?(\p{L}{3,})\.?,?[-/ ]?(?:de )?(\d\d|\d{4})$/iu
const MONTH_FIRST = /^(\p{L}{3,})\.?[-/ ]?(\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d\d|\d{4})$/iu
const YEAR_THEN_NAME = /^(\d{4})[-/ ](\p{L}{3,})\.?[-/ ](\d\d?)$/u

function settled(days: number, shortYear = false): DateCell {
  return { dmy: days, mdy: days, ymd: days, ordered: false, shortYear, shifted: false }
}

function readDay(text: string): DateCell | null {
  let match = YEAR_FIRST.exec(text)
  if (match) return settled(daysOf(+match[1], +(match[3] ?? match[5]), +(match[4] ?? match[6])))
  if ((match = NUMERIC.exec(text))) {
    const [, first, mark, second, third] = match
    // 1.2.10 is a version or a section's number.
    if (mark === '.' && third.length === 2 && first.length + second.length < 4) return null
    return {
      dmy: daysOf(yearOf(third), +second, +first),
      mdy: daysOf(yearOf(third), +first, +second),
      ymd: third.length === 2 ? daysOf(yearOf(first), +second, +third) : NaN,
      ordered: true,
      shortYear: third.length === 2,
      shifted: false
    }
  }
  if ((match = DAY_FIRST.exec(text)))
    return settled(daysOf(yearOf(match[3]), monthNamed(match[2]), +match[1]), match[3].length === 2)
  if ((match = MONTH_FIRST.exec(text)))
    return settled(daysOf(yearOf(match[3]), monthNamed(match[1]), +match[2]), match[3].length === 2)
  if ((match = YEAR_THEN_NAME.exec(text))) return settled(daysOf(+match[1], monthNamed(match[2]), +match[3]))
  return null
}

/** The days from 1899-12-30, where a spreadsheet's serial numbers start, to 1970-01-01. */
export const SERIAL_OF_1970 = 25_569

/** A spreadsheet's serial number for a day from 1927 to 2173. */
export const SERIAL = /^\d{5}(?:[.,]\d+)?$/

/** Forms that are dates only in a column known to hold dates: 20240328, 2024-03, Mar 2024, 2024, 45379. */
function readLoosely(text: string): DateCell | null {
  let match = /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? /^(\d{4})(?:[-/](\d\d?))?$/.exec(text)
  if (match) return settled(daysOf(+match[1], +(match[2] ?? 1), +(match[3] ?? 1)))
  if ((match = /^(?:(\d\d?)|(\p{L}{3,})\.?)[-/. ](\d{4})$/u.exec(text)))
    return settled(daysOf(+match[3], match[1] ? +match[1] : monthNamed(match[2]), 1))
  if (!SERIAL.test(text)) return null
  return settled(Math.round((Number(text.replace(',', '.')) - SERIAL_OF_1970) * 86_400) / 86_400)
}

/** The forms that databases and spreadsheets write, where every part has a fixed place. */
const FIXED =
  /^(?:\d{4}-\d\d-\d\d|\d\d([-/.])\d\d\1\d{4})(?:[T ][012]\d:[0-5]\d(?::[0-5]\d(?:\.\d{3})?Z?)?)?$/

/** The fast path. */
function readFixed(text: string): DateCell | null {
  const pair = (at: number): number =>
    at + 1 < text.length ? text.charCodeAt(at) * 10 + text.charCodeAt(at + 1) - 528 : 0
  const clock =
    ((pair(11) * 60 + pair(14)) * 60 + pair(17)) * 1000 + (text.length > 22 ? Number(text.slice(20, 23)) : 0)
  const moment = (year: number, month: number, day: number): number =>
    (daysOf(year, month, day) * DAY + clock) / DAY
  const cell = settled(NaN)
  cell.ordered = text[4] !== '-'
  if (cell.ordered) {
    cell.dmy = moment(pair(6) * 100 + pair(8), pair(3), pair(0))
    cell.mdy = moment(pair(6) * 100 + pair(8), pair(0), pair(3))
  } else cell.dmy = cell.mdy = cell.ymd = moment(pair(0) * 100 + pair(2), pair(5), pair(8))
  return clock > DAY || (Number.isNaN(cell.dmy) && Number.isNaN(cell.mdy)) ? null : cell
}

/** ISO 8601's basic form, 20141013T093000. */
const COMPACT = /^(\d{4})(\d\d)(\d\d)T(\d\d):?(\d\d)(?::?(\d\d))?/

/** Null if the text is no date in any order. */
export function scanDate(raw: string, loosely = false): DateCell | null {
  if (raw.length > 80) return null
  if (FIXED.test(raw)) return readFixed(raw)
  const text = raw
    .trim()
    .replace(/\s+/g, ' ')
    .replace(
      COMPACT,
      (_, year, month, day, hour, minute, second = '00') =>
        `${year}-${month}-${day}T${hour}:${minute}:${second}`
    )
  const time = TIME.exec(text)
  const day = time ? text.slice(0, time.index) + (time.groups?.year ?? '') : text
  const cell = readDay(day) ?? readDay(day.replace(WEEKDAY, '')) ?? (loosely ? readLoosely(day) : null)
  if (!cell) return null
  if (time?.groups) {
    const { clock, offset } = readTime(time.groups)
    for (const order of dateOrders) cell[order] = (cell[order] * DAY + clock - offset) / DAY
    cell.shifted = offset !== 0
  }
  return dateOrders.some((order) => !Number.isNaN(cell[order])) ? cell : null
}

/** Counts, for each order, the cells that it can read. */
export class OrderTally {
  readonly readable = { dmy: 0, mdy: 0, ymd: 0 }
  /** The cells whose order matters. */
  ordered = 0
  /** Read day first, the days whose day and month could be swapped. */
  private readonly swappable = new Set<number>()

  add(cell: DateCell, count = 1): void {
    if (cell.ordered && !Number.isNaN(cell.dmy + cell.mdy)) this.swappable.add(Math.floor(cell.dmy))
    if (cell.ordered) this.ordered += count
    if (!Number.isNaN(cell.dmy)) this.readable.dmy += count
    if (!Number.isNaN(cell.mdy)) this.readable.mdy += count
    if (!Number.isNaN(cell.ymd)) this.readable.ymd += count
  }

  /** The orders that read the most cells. */
  get best(): DateOrder[] {
    const most = Math.max(...Object.values(this.readable))
    return dateOrders.filter((order) => this.readable[order] === most)
  }

  /** The order that the cells prove. Two-digit years come first only where nothing else fits. */
  get clear(): DateOrder | undefined {
    const best = this.best
    return best.includes('dmy') && best.includes('mdy') ? undefined : best[0]
  }

  /**
   * The order that makes a monthly series of dates that read both ways. The other would give the first
   * days of one month, year after year, or a run of days that happens to end on the twelfth.
   */
  get monthly(): DateOrder | undefined {
    const dates = Array.from(this.swappable, (days) => new Date(days * DAY))
    const distinct = (part: (date: Date) => number): number => new Set(dates.map(part)).size
    const firsts = distinct((date) => date.getUTCDate())
    const seconds = distinct((date) => date.getUTCMonth())
    const months = Math.max(firsts, seconds)
    const years = distinct((date) => date.getUTCFullYear())
    if (Math.min(firsts, seconds) !== 1 || months < (years > 1 ? 2 : 12)) return undefined
    return firsts === 1 ? 'dmy' : 'mdy'
  }
}

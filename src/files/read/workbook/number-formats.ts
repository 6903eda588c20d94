import { MILLISECONDS_PER_DAY, SECONDS_PER_DAY } from '#core/numeric/calendar'
import type { FileCell } from '#core/table/batch'
import { formatClock } from '#core/table/clock'
import { SERIAL_OF_1970 } from '#core/table/parse-date'
import { formatDate } from '#core/table/table'
import type { ZipEntry } from '../bytes/zip'
import { readElements, unescapeXml } from './xml'

/** Converts a number according to its cell format: to the unrounded number, or to a date, time or zero-padded text. */
export type NumberFormat = (value: number) => FileCell

/** Returns one format for each cell style. Dates are stored as numbers, and only the style identifies them. */
export async function readNumberFormats(
  file: string,
  styles: ZipEntry | undefined,
  countsFrom1904: boolean
): Promise<NumberFormat[]> {
  const elements = await readElements(file, styles, ['numFmt', 'cellXfs', 'xf', 'cellStyles'])
  // Custom formats (`numFmt`) come before `cellXfs`, and the cell styles (`xf`) are inside it.
  const cellStylesStart = elements.findIndex(({ name }) => name === 'cellXfs')
  if (cellStylesStart < 0) return []
  const customCodes = new Map<number, string>()
  for (const { name, attributes } of elements.slice(0, cellStylesStart))
    if (name === 'numFmt')
      customCodes.set(Number(attributes.numFmtId), unescapeXml(attributes.formatCode ?? ''))
  return elements
    .slice(cellStylesStart + 1)
    .filter(({ name }) => name === 'xf')
    .map(({ attributes }) => Number(attributes.numFmtId))
    .map((id) => formatOf(customCodes.get(id) ?? builtInCode(id), countsFrom1904))
}

/** Returns enough of a built-in format's code to tell its kind (ECMA-376, part 1, 18.8.30). */
function builtInCode(id: number): string {
  const isWithin = (low: number, high: number): boolean => id >= low && id <= high
  if (id === 46) return '[h]:mm:ss'
  if (isWithin(18, 21) || isWithin(32, 33) || isWithin(45, 47)) return 'h:mm'
  return isWithin(14, 22) || isWithin(27, 36) || isWithin(50, 58) ? 'yyyy-mm-dd' : 'General'
}

const LONGEST_CODE = 300
/** Matches the parts of a format code that do not affect its kind: literal text, padding, colours and conditions. */
const DECORATION = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi
/** A larger value is read as a date, even if its format shows only the time of day. */
const MAX_DAYS_OF_A_TIME = 366

function formatOf(code: string, countsFrom1904: boolean): NumberFormat {
  // The sections after the first are for negative numbers, zeros and text.
  const [pattern] = code.slice(0, LONGEST_CODE).replace(DECORATION, '').split(';')
  const padsWithZeros = /^0{2,}$/.test(pattern)
  if (padsWithZeros)
    return (value) =>
      Number.isSafeInteger(value) && value >= 0 ? String(value).padStart(pattern.length, '0') : value
  const showsDate = /[yd]|mmm/i.test(pattern)
  if (showsDate) return (value) => dateText(value, countsFrom1904)
  const showsTime = /[hs]|\[m/i.test(pattern)
  if (!showsTime) return (value) => value
  const showsDuration = pattern.includes('[')
  if (showsDuration) return clockText
  return (value) => (value > MAX_DAYS_OF_A_TIME ? dateText(value, countsFrom1904) : clockText(value))
}

/** The serial number of 9999-12-31. */
const LAST_SERIAL = 2_958_465
const SERIAL_OF_1904 = 1462
/** The 1900 date system includes 29 February 1900, which did not exist. Earlier days are therefore off by one. */
const SERIAL_OF_FALSE_LEAP_DAY = 60

/** Formats a serial number as a date. A number outside the valid range of dates is returned unchanged. */
function dateText(value: number, countsFrom1904: boolean): FileCell {
  const epochShift = countsFrom1904 ? SERIAL_OF_1904 : 0
  if (value < 0 || value > LAST_SERIAL - epochShift) return value
  const leapDayShift = !countsFrom1904 && value < SERIAL_OF_FALSE_LEAP_DAY ? 1 : 0
  const days = value - SERIAL_OF_1970 + (epochShift + leapDayShift)
  const hasTime = Math.round(days * MILLISECONDS_PER_DAY) % MILLISECONDS_PER_DAY !== 0
  return formatDate(days, hasTime)
}

/** Rounds an ISO time of day to seconds. Strict workbooks store times as text, with all the decimals of a double. */
export function isoCellText(text: string): string {
  const time = /^T?(\d\d):(\d\d):(\d\d(?:\.\d+)?)Z?$/.exec(text)
  if (!time) return text
  const [hours, minutes, seconds] = time.slice(1).map(Number)
  return clockText((hours * 3600 + minutes * 60 + seconds) / SECONDS_PER_DAY)
}

/** Writes a time of day, or a duration, as hours:minutes:seconds. It is rounded to the second. */
function clockText(days: number): string {
  return formatClock(Math.round(days * SECONDS_PER_DAY) / 3600, 'seconds')
}

// Reads and writes times of day and lengths of time, such as 14:30, 2:30 PM and 26:00:00. Both are numbers of hours.

/** The smallest unit that a column's cells show. */
export type ClockPrecision = 'minutes' | 'seconds'

const SECONDS_PER_HOUR = 3600
const HOURS_PER_DAY = 24

/** Python writes a length of time as "1 day, 2:00:00", and pandas as "1 days 02:00:00" or "-1 days +23:00:00". */
const DAYS = String.raw`(?<days>-?\d{1,6}) days?,? \+?`
const DIGITS = String.raw`(?<hours>\d{1,7}):(?<minutes>[0-5]\d)(?::(?<seconds>[0-5]\d(?:[.,]\d{1,9})?))?`
const CLOCK = new RegExp(String.raw`^(?:${DAYS}|(?<minus>-))?${DIGITS}(?:\s?(?<meridiem>[ap])\.?m\.?)?$`, 'i')

/** `meridiem` is the "a" of a.m. or the "p" of p.m., if the time has either. */
export function hourOfDay(hour: number, meridiem: string | undefined): number {
  if (!meridiem) return hour
  if (hour > 12) return NaN
  return (hour % 12) + (meridiem.toLowerCase() === 'p' ? 12 : 0)
}

/** Returns the hours that a cell states, or NaN if it is neither a time of day nor a length of time. */
export function parseClock(text: string): number {
  const parts = CLOCK.exec(text.trim())?.groups
  if (!parts) return NaN
  const { days = '0', minus, hours, minutes, seconds = '0', meridiem } = parts
  const wholeHours = Number(days) * HOURS_PER_DAY + hourOfDay(Number(hours), meridiem)
  const totalSeconds = (wholeHours * 60 + Number(minutes)) * 60 + Number(seconds.replace(',', '.'))
  return (minus ? 0 - totalSeconds : totalSeconds) / SECONDS_PER_HOUR
}

/** Writes hours as 14:30 or 14:30:05. Seconds, and their decimals, are written wherever there are any. */
export function formatClock(hours: number, precision: ClockPrecision): string {
  const microseconds = Math.round(Math.abs(hours) * SECONDS_PER_HOUR * 1e6)
  const seconds = Math.floor(microseconds / 1e6)
  const parts = [Math.floor(seconds / SECONDS_PER_HOUR), Math.floor(seconds / 60) % 60]
  if (precision === 'seconds' || microseconds % 60e6 !== 0) parts.push(seconds % 60)
  const decimals = `.${String(microseconds % 1e6).padStart(6, '0')}`.replace(/\.?0*$/, '')
  const sign = hours < 0 ? '-' : ''
  return sign + parts.map((part) => String(part).padStart(2, '0')).join(':') + decimals
}

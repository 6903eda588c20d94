// The century of a year that is written with two digits.
import { DAY, daysOf } from './parse-date'

/** Fixed, so that a file reads the same in any year. It needs to be right only to within a decade. */
const PRESENT = 2030
const BIRTH =
  /birth|born|(?:^|[^a-z])dob(?![a-z])|geb(?:urt|oren|oorte)|naissance|nacimiento|nascita|nascimento/i

export function yearAt(days: number): number {
  return new Date(Math.floor(days) * DAY).getUTCFullYear()
}

/**
 * The first of the hundred years in which a column's `short` years lie. They are kept close to each other and to the
 * `full` ones, and then near the present, where the past is likelier than the future. Nobody was born in the future.
 */
export function likeliestFirstYear(name: string, short: number[], full: number[]): number {
  const future = BIRTH.test(name) ? 1000 : 1
  const near = full.filter((year) => year >= 1900 && year < 2100)
  const costOf = (firstYear: number): number => {
    const years = [...short.map((year) => firstYear + ((year - firstYear + 100) % 100)), ...near]
    const first = Math.min(...years)
    const last = Math.max(...years)
    const ahead = Math.max(0, first - PRESENT) + Math.max(0, last - PRESENT)
    return last - first + 0.5 * Math.max(0, PRESENT - last) + future * ahead
  }
  const starts = short.map((year) => 1900 + (year % 100))
  return [...starts, 2000].reduce((best, year) => (costOf(year) < costOf(best) ? year : best))
}

/** For rows to score: the hundred years around the training dates, most of the room being after them. */
export function firstYearAround(earliest: number, latest: number): number {
  const room = Math.max(0, 99 - (yearAt(latest) - yearAt(earliest)))
  return Math.max(1900, Math.min(2000, yearAt(latest) + Math.ceil(0.75 * room) - 99))
}

/** The same day and time, in the 1900s or the 2000s. */
function inCentury(days: number, century: 1900 | 2000): number {
  const later = days >= daysOf(2000, 1, 1)
  if (later === (century === 2000)) return days
  // 2000 was a leap year, and 1900 was not.
  const length = days < daysOf(later ? 2000 : 1900, 3, 1) ? 36_524 : 36_525
  return (Math.round(days * DAY) + (later ? -length : length) * DAY) / DAY
}

/** The same day and time, within the hundred years from `firstYear`. */
export function fromFirstYear(days: number, firstYear: number): number {
  const earlier = inCentury(days, 1900)
  return earlier >= daysOf(firstYear, 1, 1) ? earlier : inCentury(days, 2000)
}

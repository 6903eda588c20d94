// Chooses the century for two-digit years.
import { MILLISECONDS_PER_DAY } from '../numeric/calendar'
import { daysSince1970 } from './parse-date'

/** Fixed, so that a file is always read in the same way. It only needs to be accurate to within a decade. */
const PRESENT_YEAR = 2030
const BIRTH_DATE_NAME =
  /birth|born|(?:^|[^a-z])dob(?![a-z])|geb(?:urt|oren|oorte)|naissance|nacimiento|nascita|nascimento/i

const FUTURE_DATE_NAME = /matur|expir|due|until|valid|renew|deadline|retire|forecast|plan|(?:^|[^a-z])end/i

/** Penalties for each year between the dates and the present. Each year of spread among the dates costs 1. */
const COST_OF_PAST_YEAR = 0.5
const COST_OF_FUTURE_YEAR = 1
const COST_OF_FUTURE_BIRTH_YEAR = 1000
/**
 * A column seldom lies wholly in the future, unless its name says so. This is the penalty for each year until it
 * starts.
 */
const COST_OF_FUTURE_START = 20

export function yearOfDate(days: number): number {
  return new Date(Math.floor(days) * MILLISECONDS_PER_DAY).getUTCFullYear()
}

/**
 * Chooses the 100-year window for a column's two-digit years, and returns its first year. The best window keeps these
 * years close to each other, to the column's four-digit years and to the present. Past dates are preferred to future
 * dates.
 */
export function likeliestFirstYear(name: string, shortYears: number[], fullYears: number[]): number {
  const futureCost = BIRTH_DATE_NAME.test(name) ? COST_OF_FUTURE_BIRTH_YEAR : COST_OF_FUTURE_YEAR
  const startCost = FUTURE_DATE_NAME.test(name) ? futureCost : Math.max(futureCost, COST_OF_FUTURE_START)
  const nearbyFullYears = fullYears.filter((year) => year >= 1900 && year < 2100)

  function costOf(firstYear: number): number {
    const placedYears = shortYears.map((year) => firstYear + ((year - firstYear + 100) % 100))
    const earliest = Math.min(...placedYears, ...nearbyFullYears)
    const latest = Math.max(...placedYears, ...nearbyFullYears)
    const yearsBehind = Math.max(0, PRESENT_YEAR - latest)
    const yearsAhead = Math.max(0, latest - PRESENT_YEAR)
    const yearsToStart = Math.max(0, earliest - PRESENT_YEAR)
    const spread = latest - earliest
    return spread + COST_OF_PAST_YEAR * yearsBehind + futureCost * yearsAhead + startCost * yearsToStart
  }

  const candidates = [...shortYears.map((year) => 1900 + (year % 100)), 2000]
  return candidates.reduce((best, year) => (costOf(year) < costOf(best) ? year : best))
}

/** The share of the window's unused years that is placed after the training dates, since new rows tend to be later. */
const SHARE_OF_ROOM_AFTER = 0.75

/** Returns the first year of a 100-year window around the training dates, which are given in days since 1970. */
export function firstYearAround(earliest: number, latest: number): number {
  const spareYears = Math.max(0, 99 - (yearOfDate(latest) - yearOfDate(earliest)))
  const lastYear = yearOfDate(latest) + Math.ceil(SHARE_OF_ROOM_AFTER * spareYears)
  return Math.max(1900, Math.min(2000, lastYear - 99))
}

const DAYS_IN_CENTURY = 36_524

/** The same day and time, in the 1900s or the 2000s. */
function moveToCentury(days: number, century: 1900 | 2000): number {
  const currentCentury = days >= daysSince1970(2000, 1, 1) ? 2000 : 1900
  if (currentCentury === century) return days
  // 2000 was a leap year and 1900 was not, so dates from March of those years onward move by one extra day.
  const crossesLeapDay = days >= daysSince1970(currentCentury, 3, 1)
  const distance = crossesLeapDay ? DAYS_IN_CENTURY + 1 : DAYS_IN_CENTURY
  const shift = century > currentCentury ? distance : -distance
  return (Math.round(days * MILLISECONDS_PER_DAY) + shift * MILLISECONDS_PER_DAY) / MILLISECONDS_PER_DAY
}

/** Moves a date to the century that puts it in the 100-year window starting at `firstYear`. */
export function moveToHundredYears(days: number, firstYear: number): number {
  const inThe1900s = moveToCentury(days, 1900)
  return inThe1900s >= daysSince1970(firstYear, 1, 1) ? inThe1900s : moveToCentury(days, 2000)
}

// Converts pandas' periods, which are stored as a count from the period that holds 1 January 1970, to their starts.
import { SECONDS_PER_DAY } from '#core/numeric/calendar'
import { daysSince1970 } from '#core/table/parse-date'
import { ENGLISH_MONTHS } from '#core/table/notation'

export interface PeriodRule {
  /** Returns the start of a period, in days since 1970. */
  startOf(count: number): number
  hasTime: boolean
}

const MONTHS = ENGLISH_MONTHS.map((name) => name.slice(0, 3))
const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT']
/** 1970 began on a Thursday, this many days after a Monday. */
const DAYS_AFTER_MONDAY = 3

/** The number of periods in a day. pandas had the capital letters before version 2.2. */
const PERIODS_PER_DAY = new Map<string, number>()
for (const [names, perSecond] of Object.entries({
  'h H': 1 / 3600,
  'min T': 1 / 60,
  's S': 1,
  'ms L': 1e3,
  'us U': 1e6,
  'ns N': 1e9
}))
  for (const name of names.split(' ')) PERIODS_PER_DAY.set(name, Math.round(perSecond * SECONDS_PER_DAY))

function startOfMonth(monthsSince1970: number): number {
  const years = Math.floor(monthsSince1970 / 12)
  return daysSince1970(1970 + years, monthsSince1970 - 12 * years + 1, 1)
}

function startOfWorkingDay(count: number): number {
  const weeks = Math.floor((count + DAYS_AFTER_MONDAY) / 5)
  return count + 2 * weeks
}

/** Takes a frequency such as M, 2D, Q-MAR or W-SUN, whose ending names the last month or day. Null if it is unknown. */
export function periodRule(frequency: string): PeriodRule | null {
  const [unit, ending] = frequency.replace(/^\d+/, '').split('-')
  const perDay = PERIODS_PER_DAY.get(unit)
  if (perDay) return { startOf: (count) => count / perDay, hasTime: true }

  // A fiscal year takes its number from its last month, so it starts before January.
  const monthsEarly = 11 - MONTHS.indexOf(ending ?? 'DEC')
  const startOfYear = (count: number): number => startOfMonth(12 * count - monthsEarly)
  const starts = new Map<string, PeriodRule['startOf']>([
    ['Y', startOfYear],
    ['A', startOfYear],
    ['Q', (count) => startOfMonth(3 * count - monthsEarly)],
    ['M', startOfMonth],
    ['W', (count) => 7 * (count - 1) - DAYS_AFTER_MONDAY + WEEKDAYS.indexOf(ending ?? 'SUN')],
    ['B', startOfWorkingDay],
    ['D', (count) => count]
  ])
  const startOf = starts.get(unit)
  return startOf ? { startOf, hasTime: false } : null
}

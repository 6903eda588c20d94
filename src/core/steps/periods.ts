// Counts time in periods, such as weeks or months.
import { MILLISECONDS_PER_DAY } from '../numeric/calendar'
import type { PeriodUnit } from './step'

/** A tolerance for rounding errors in a time of day, in days. */
const SLACK = 1e-7
/** 1970 began on a Thursday, three days after the start of its week. */
const DAYS_FROM_MONDAY_TO_1970 = 3

interface Calendar {
  /** Numbers the period that a time falls in. */
  periodOf(time: number): number
  /** Moves a time forward by whole periods. */
  later(time: number, periods: number): number
}

const dateOf = (days: number): Date => new Date(Math.round(days * MILLISECONDS_PER_DAY))

function everyDays(length: number, offset = 0): Calendar {
  return {
    periodOf: (time) => Math.floor((time + offset + SLACK) / length),
    later: (time, periods) =>
      Math.round((time + periods * length) * MILLISECONDS_PER_DAY) / MILLISECONDS_PER_DAY
  }
}

const lastDayOf = (year: number, month: number): number => new Date(Date.UTC(year, month + 1, 0)).getUTCDate()

function everyMonths(length: number): Calendar {
  return {
    periodOf(time) {
      const date = dateOf(time)
      return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / length)
    },
    // The last day of a month moves to the last day of the later month.
    later(time, periods) {
      const date = dateOf(time)
      const year = date.getUTCFullYear()
      const month = date.getUTCMonth() + periods * length
      const isMonthEnd = date.getUTCDate() === lastDayOf(year, date.getUTCMonth())
      const day = isMonthEnd ? lastDayOf(year, month) : Math.min(date.getUTCDate(), lastDayOf(year, month))
      return date.setUTCMonth(month, day) / MILLISECONDS_PER_DAY
    }
  }
}

export const calendars: Record<Exclude<PeriodUnit, 'row'>, Calendar> = {
  number: { periodOf: Math.floor, later: (time, periods) => time + periods },
  hour: everyDays(1 / 24),
  day: everyDays(1),
  week: everyDays(7, DAYS_FROM_MONDAY_TO_1970),
  month: everyMonths(1),
  quarter: everyMonths(3),
  year: everyMonths(12)
}

/** Lists the units in which a column of this type can be counted, from the longest to the shortest. */
export function unitsFor(type: 'date' | 'number'): PeriodUnit[] {
  return type === 'date' ? ['year', 'quarter', 'month', 'week', 'day', 'hour', 'row'] : ['number', 'row']
}

// The weekday, month and hour of a date, as expressions over its days since 1970.
import { binary, type Expression, unary } from './expression'

/** A tolerance in days (under 10 ms) for rounding errors in a time of day, both here and in a database. */
const SLACK = 1e-7

export function wholeDays(days: Expression): Expression {
  return unary('floor', binary('add', days, SLACK))
}

function remainder(whole: Expression, period: number): Expression {
  const periods = unary('floor', binary('divide', whole, period))
  return binary('subtract', whole, binary('multiply', periods, period))
}

export type DatePart = 'weekday' | 'month' | 'hour'

interface DatePartRule {
  names: string[]
  /** Builds the expression for a date's index in `names`. */
  indexOfDate(days: Expression): Expression
}

export const dateParts: Record<DatePart, DatePartRule> = {
  weekday: {
    names: ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'],
    // 1970 began on a Thursday.
    indexOfDate: (days) => remainder(binary('add', wholeDays(days), 3), 7)
  },
  month: {
    names: 'January February March April May June July August September October November December'.split(' '),
    indexOfDate: (days) => binary('subtract', unary('month', wholeDays(days)), 1)
  },
  hour: {
    names: Array.from({ length: 24 }, (_, hour) => `${String(hour).padStart(2, '0')}:00`),
    indexOfDate: (days) => remainder(unary('floor', binary('multiply', binary('add', days, SLACK), 24)), 24)
  }
}

export const isDatePart = (kind: string): kind is DatePart => kind in dateParts

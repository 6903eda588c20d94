// Parts of days since 1970, as expressions.
import { binary, type Expression, unary } from './expression'

/** In days. It covers the rounding of a time of day, here and in a database, and is under 10 ms. */
const SLACK = 1e-7

export function wholeDays(days: Expression): Expression {
  return unary('floor', binary('add', days, SLACK))
}

function remainder(whole: Expression, period: number): Expression {
  return binary(
    'subtract',
    whole,
    binary('multiply', unary('floor', binary('divide', whole, period)), period)
  )
}

/** Each gives a place among its names. */
export const dateParts = {
  weekday: {
    names: ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'],
    // 1970 began on a Thursday.
    of: (days) => remainder(binary('add', wholeDays(days), 3), 7)
  },
  month: {
    names: 'January February March April May June July August September October November December'.split(' '),
    of: (days) => binary('subtract', unary('month', wholeDays(days)), 1)
  },
  hour: {
    names: Array.from({ length: 24 }, (_, hour) => `${String(hour).padStart(2, '0')}:00`),
    of: (days) => remainder(unary('floor', binary('multiply', binary('add', days, SLACK), 24)), 24)
  }
} satisfies Record<string, { names: string[]; of(days: Expression): Expression }>

export type DatePart = keyof typeof dateParts

export const isDatePart = (kind: string): kind is DatePart => kind in dateParts

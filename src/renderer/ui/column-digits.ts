// All the numbers in a column are shown with the same number of decimals, so that they line up and none is cut.
import type { Cell } from '#core/table/table'
import { formatNumber } from '#presentation/numbers'

const DEFAULT_MAX_DIGITS = 8
/** By default, even a number with a long whole part keeps this many of its decimals. */
const MIN_DECIMALS = 2
const MAX_DIGITS_WITHOUT_COMMAS = 4
/** Matches each place before the point that has a multiple of three digits after it. */
const THOUSANDS_BOUNDARY = /(?<!\..*)\B(?=(\d{3})+\b)/g
/** Matches a decimal number without leading zeros or an exponent, and captures its whole part and its decimals. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})(?:\.(\d+))?$/

/** The most digits that a column's cells have had, before the point and after it. */
export interface Digits {
  whole: number
  decimals: number
}

/** Raises the counts in `digits` so that they cover these cells too. */
export function widenDigits(digits: Digits | undefined, cells: Cell[]): Digits {
  let { whole = 0, decimals = 0 } = digits ?? {}
  for (const cell of cells) {
    const [, before = '', after = ''] = PLAIN_NUMBER.exec(String(cell)) ?? []
    whole = Math.max(whole, before.length)
    decimals = Math.max(decimals, after.length)
  }
  return { whole, decimals }
}

/**
 * Formats a cell with its column's number of decimals, using at most `maxDigits` digits in total. A cell that is not
 * a plain number, such as "1,5 €" or "007", is left unchanged.
 */
export function formatWithDigits(
  cell: string | number,
  { whole, decimals }: Digits,
  maxDigits?: number
): string {
  if (!PLAIN_NUMBER.test(String(cell))) {
    const isFraction = typeof cell === 'number' && cell % 1 !== 0
    return isFraction ? formatNumber(cell) : String(cell)
  }
  const value = Number(cell)
  const maxDecimals = maxDigits
    ? Math.max(0, maxDigits - whole)
    : Math.max(MIN_DECIMALS, DEFAULT_MAX_DIGITS - whole)
  let text = value.toFixed(Math.min(decimals, maxDecimals))
  // Do not round a small non-zero number to zero.
  if (value !== 0 && Number(text) === 0) return formatNumber(value, 2)
  // Add thousands separators only if `maxDigits` is set, which marks a column of quantities. Numbers from a file may
  // be years or identifiers.
  if (maxDigits && whole > MAX_DIGITS_WITHOUT_COMMAS) text = text.replace(THOUSANDS_BOUNDARY, ',')
  return text.replace('-', '−')
}

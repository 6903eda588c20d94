// Numbers in one column are shown to one decimal place, so that they line up and none is cut.
import type { Cell } from '#core/table/table'
import { formatNumber } from '#presentation/numbers'

const MOST_DIGITS = 8
const FEWEST_DECIMALS = 2
const PLAIN = /^-?(0|[1-9]\d{0,14})(?:\.(\d+))?$/

/** The most digits that a column's cells have had, before the point and after it. */
export interface Digits {
  whole: number
  decimals: number
}

export function widen(digits: Digits | undefined, cells: Cell[]): Digits {
  let { whole = 0, decimals = 0 } = digits ?? {}
  for (const cell of cells) {
    const [, before = '', after = ''] = PLAIN.exec(String(cell)) ?? []
    whole = Math.max(whole, before.length)
    decimals = Math.max(decimals, after.length)
  }
  return { whole, decimals }
}

/** A cell that is no plain number, such as "1,5 €" or "007", stays as it was written. */
export function withDigits(cell: string | number, { whole, decimals }: Digits, most?: number): string {
  const value = Number(cell)
  if (!PLAIN.test(String(cell)))
    return typeof cell === 'number' && cell % 1 !== 0 ? formatNumber(cell) : String(cell)
  const room = most ? Math.max(0, most - whole) : Math.max(FEWEST_DECIMALS, MOST_DIGITS - whole)
  const text = value.toFixed(Math.min(decimals, room))
  if (value !== 0 && Number(text) === 0) return formatNumber(value, 2)
  // A file's own numbers may be years or codes, which read badly with a thousands mark.
  return (most && whole > 4 ? text.replace(/(?<!\..*)\B(?=(\d{3})+\b)/g, ',') : text).replace('-', '−')
}

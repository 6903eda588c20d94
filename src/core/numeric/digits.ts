/** A spreadsheet keeps this many significant digits of a number. */
export const SPREADSHEET_DIGITS = 15

/** A double holds every power of ten up to 10²² exactly. */
const EXACT_POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))

/** Rounds to a spreadsheet's digits, so that 0.1 + 0.2 gives 0.3. A very large or very small number stays as it is. */
export function withoutRoundingError(value: number): number {
  if (Number.isInteger(value)) return value
  const decimals = SPREADSHEET_DIGITS - 1 - Math.floor(Math.log10(Math.abs(value)))
  if (!(decimals >= 0 && decimals < EXACT_POWERS.length)) return value
  return Math.round(value * EXACT_POWERS[decimals]) / EXACT_POWERS[decimals]
}

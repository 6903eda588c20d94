import type { Remedy } from '#core/errors'
import { formatCount } from '#core/phrases'

const anyNumber = new Intl.NumberFormat('en-US', { maximumFractionDigits: 20 })

const USUAL_DIGITS = 4
/** A number outside these sizes is written with an exponent. */
const SMALLEST_PLAIN = 1e-4
const LARGEST_PLAIN = 1e12
const MAX_ALIGNED_DECIMALS = 10

function formatSize(size: number, digits: number): string {
  if (size !== 0 && (size < SMALLEST_PLAIN || size >= LARGEST_PLAIN)) {
    // The mantissa has at most three digits, and 1.00e+20 becomes 1e20.
    return size.toExponential(Math.min(digits, 3) - 1).replace(/\.?0*e\+?/, 'e')
  }
  const rounded = Number(size.toPrecision(digits))
  const hasNoDecimals = rounded >= 10 ** (digits - 1)
  return hasNoDecimals ? formatCount(size) : anyNumber.format(rounded)
}

/** Formats a number with at most `digits` significant digits, but keeps the integer part in full. */
export function formatNumber(value: number, digits = USUAL_DIGITS): string {
  if (Number.isNaN(value)) return '–'
  const size = Number.isFinite(value) ? formatSize(Math.abs(value), digits) : '∞'
  return value < 0 ? `−${size}` : size
}

/**
 * Rounds the numbers in a remedy's change to the digits shown in its label, so that the command never suggests "-C
 * 0.0029999999999999996". As in `formatNumber`, the integer part is kept in full.
 */
export function withRoundedNumbers<Change>(remedy: Remedy<Change>): Remedy<Change> {
  const change = { ...remedy.change } as Record<string, unknown>
  for (const [name, value] of Object.entries(change)) {
    if (typeof value !== 'number') continue
    const hasNoDecimals = Math.abs(value) >= 10 ** (USUAL_DIGITS - 1)
    change[name] = hasNoDecimals ? Math.round(value) : Number(value.toPrecision(USUAL_DIGITS))
  }
  return { ...remedy, change: change as Change }
}

/** Formats a share as "95.6%". A share below 1 never shows as 100%, and a share above 0 never shows as 0%. */
export function formatPercent(share: number, decimals = 1): string {
  const step = 10 ** -decimals
  const percent = share * 100
  if (share < 1 && percent >= 100 - step / 2) return `>${(100 - step).toFixed(decimals)}%`
  if (share > 0 && percent < step / 2) return `<${step.toFixed(decimals)}%`
  return `${percent.toFixed(decimals).replace('-', '−')}%`
}

export function formatSeconds(seconds: number): string {
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`
  if (seconds < 90) return `${formatNumber(seconds, 2)} s`
  const minutes = seconds / 60
  return minutes < 90 ? `${Math.round(minutes)} min` : `${formatNumber(seconds / 3600, 2)} h`
}

/** Returns a formatter with a fixed number of decimals, chosen so that `size` has four significant digits. */
export function alignedFormat(size: number, signed = false): (value: number) => string {
  const exponent = Math.floor(Math.log10(size || 1))
  const decimals = Math.max(0, Math.min(MAX_ALIGNED_DECIMALS, USUAL_DIGITS - 1 - exponent))
  const format = new Intl.NumberFormat('en-US', {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: signed ? 'exceptZero' : 'negative'
  })
  return (value) =>
    Math.abs(value) < LARGEST_PLAIN ? format.format(value).replace('-', '−') : formatNumber(value)
}

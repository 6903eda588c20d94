import { formatCount } from '#core/phrases'

const anyNumber = new Intl.NumberFormat('en-US', { maximumFractionDigits: 20 })

/** At most `digits` significant digits, never rounding a whole part; exponents only at the extremes. */
export function formatNumber(value: number, digits = 4): string {
  if (Number.isNaN(value)) return '–'
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '−∞'
  const size = Math.abs(value)
  const rounded = Number(size.toPrecision(digits))
  const text =
    size !== 0 && (size < 1e-4 || size >= 1e12)
      ? size.toExponential(Math.min(digits, 3) - 1).replace(/\.?0*e\+?/, 'e')
      : rounded >= 10 ** (digits - 1)
        ? formatCount(size)
        : anyNumber.format(rounded)
  return value < 0 ? `−${text}` : text
}

/** A share as "95.6%". What is short of all never rounds up to 100%, nor what is more than none to 0%. */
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
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${formatNumber(seconds / 3600, 2)} h`
}

/** Writes numbers to the same decimal place, so that they line up, enough for four digits of `size`. */
export function alignedFormat(size: number, signed = false): (value: number) => string {
  const decimals = Math.max(0, Math.min(10, 3 - Math.floor(Math.log10(size || 1))))
  const format = new Intl.NumberFormat('en-US', {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: signed ? 'exceptZero' : 'negative'
  })
  return (value) => (Math.abs(value) < 1e12 ? format.format(value).replace('-', '−') : formatNumber(value))
}

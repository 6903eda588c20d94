const collator = new Intl.Collator('en', { numeric: true })

/** The order of levels and classes everywhere: alphabetical, with numbers by their value. */
export function compareNames(first: string, second: string): number {
  const [a, b] = [numberIn(first), numberIn(second)]
  if (Number.isNaN(a) !== Number.isNaN(b)) return Number.isNaN(a) ? 1 : -1
  return a - b || collator.compare(first, second) || (first < second ? -1 : Number(first > second))
}

function numberIn(name: string): number {
  return /^-?\d+(\.\d+)?$/.test(name) ? Number(name) : NaN
}

const wholeNumber = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 })
const anyNumber = new Intl.NumberFormat('en-US', { maximumFractionDigits: 20 })

export function formatCount(count: number): string {
  return wholeNumber.format(count)
}

/** "1 row", "4,601 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`
}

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

/** A user's text within a message: on one line, and cut short if long. */
export function quoted(text: string): string {
  const shown = text.slice(0, 60).replace(/\p{Cc}/gu, ' ')
  return `“${shown}${text.length > 60 ? '…' : ''}”`
}

/** "a, b and c", or "a, b and 7 more" when the items are the first of `total`. */
export function listed(items: string[], total = items.length): string {
  const all = total > items.length ? [...items, `${formatCount(total - items.length)} more`] : items
  return all.length > 1 ? `${all.slice(0, -1).join(', ')} and ${all.at(-1)}` : all.join('')
}

/** “a”, “b” and 3 more. */
export function quotedList(names: string[], most = 5): string {
  return listed(names.slice(0, most).map(quoted), names.length)
}

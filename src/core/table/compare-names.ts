const collator = new Intl.Collator('en', { numeric: true })

/** The order of levels and classes everywhere: alphabetical, with numbers by their value. */
export function compareNames(first: string, second: string): number {
  const a = numberIn(first)
  const b = numberIn(second)
  if (Number.isNaN(a) !== Number.isNaN(b)) return Number.isNaN(a) ? 1 : -1
  return a - b || collator.compare(first, second) || (first < second ? -1 : Number(first > second))
}

function numberIn(name: string): number {
  return /^-?\d+(\.\d+)?$/.test(name) ? Number(name) : NaN
}

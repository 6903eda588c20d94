/** These are `count` bins of equal width. Each includes its own start, and excludes the start of the next. */
export interface Bins {
  code: 'bins'
  start: number
  width: number
  count: number
  /** True if the bins hold only whole numbers. */
  whole: boolean
}

export const NO_BINS: Bins = { code: 'bins', start: 0, width: 0, count: 0, whole: false }

/** This allowance for rounding puts 0.3 in the bin that starts at 3 × 0.1. */
const TOLERANCE = 1e-9

export interface Extent {
  least: number
  most: number
  /** True if every value is a whole number. */
  whole: boolean
}

/** Finds the smallest and the largest value. Returns null if every value is missing. */
export function extentOf(values: Float64Array): Extent | null {
  let least = Infinity
  let most = -Infinity
  let whole = true
  for (let at = 0; at < values.length; at++) {
    const value = values[at]
    if (value < least) least = value
    if (value > most) most = value
    if (whole && value > Math.floor(value)) whole = false
  }
  return least <= most ? { least, most, whole } : null
}

/**
 * Covers an extent with at most about `wantedCount` bins, whose width is 1, 2 or 5 times a power of ten.
 * Whole numbers get a whole width, since otherwise some bins would catch more of them than others.
 */
export function binsOver({ least, most, whole }: Extent, wantedCount: number): Bins {
  // Dividing before subtracting cannot overflow.
  const roughWidth = most / wantedCount - least / wantedCount
  const powerOfTen = 10 ** Math.floor(Math.log10(roughWidth))
  const leadingDigit = [1, 2, 5].find((digit) => digit * powerOfTen >= roughWidth * (1 - TOLERANCE)) ?? 10
  const roundWidth = powerOfTen * leadingDigit
  if (!(roundWidth > 0)) return { code: 'bins', start: least, width: whole ? 1 : 0, count: 1, whole }

  const width = whole ? Math.max(1, roundWidth) : roundWidth
  const start = Math.floor(least / width + TOLERANCE) * width
  const tooManyBins: Bins = { code: 'bins', start, width, count: 2 * wantedCount, whole }
  return { ...tooManyBins, count: 1 + binOf(tooManyBins, most) }
}

/** Returns the index of a value's bin. A value beyond either end goes in the bin at that end. */
export function binOf({ start, width, count }: Bins, value: number): number {
  if (count === 1) return 0
  const bin = Math.floor((value - start) / width + TOLERANCE)
  return Math.max(0, Math.min(count - 1, bin))
}

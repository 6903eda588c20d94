import { areWholeNumbers, minAndMax } from '../numeric/statistics'
/** `count` histogram bins of equal width. Each includes its lower edge and excludes its upper edge. */
export interface Bins {
  code: 'bins'
  start: number
  width: number
  count: number
  /** True if the bins hold only whole numbers. */
  whole: boolean
}

export const NO_BINS: Bins = { code: 'bins', start: 0, width: 0, count: 0, whole: false }

/** A tolerance for rounding errors, so that 0.3 falls in the bin that starts at 3 × 0.1. */
const TOLERANCE = 1e-9

export interface Extent {
  min: number
  max: number
  /** True if every value is a whole number. */
  whole: boolean
}

/** Finds the smallest and the largest value. Returns null if every value is missing. */
export function extentOf(values: Float64Array): Extent | null {
  const [min, max] = minAndMax(values)
  return min <= max ? { min, max, whole: areWholeNumbers(values) } : null
}

/**
 * Chooses up to about `wantedCount` bins that cover an extent. Their width is 1, 2 or 5 times a power of ten.
 * Integer data gets an integer width, so that every bin spans the same number of integers.
 */
export function binsOver({ min, max, whole }: Extent, wantedCount: number): Bins {
  // Dividing before subtracting cannot overflow.
  const roughWidth = max / wantedCount - min / wantedCount
  const powerOfTen = 10 ** Math.floor(Math.log10(roughWidth))
  const leadingDigit = [1, 2, 5].find((digit) => digit * powerOfTen >= roughWidth * (1 - TOLERANCE)) ?? 10
  const roundWidth = powerOfTen * leadingDigit
  if (!(roundWidth > 0)) return { code: 'bins', start: min, width: whole ? 1 : 0, count: 1, whole }

  const width = whole ? Math.max(1, roundWidth) : roundWidth
  const start = Math.floor(min / width + TOLERANCE) * width
  // `binOf` clamps its result, so start with more bins than needed, and drop the unused ones.
  const tooManyBins: Bins = { code: 'bins', start, width, count: 2 * wantedCount, whole }
  return { ...tooManyBins, count: 1 + binOf(tooManyBins, max) }
}

/** Returns the index of a value's bin. A value beyond either end goes in the bin at that end. */
export function binOf({ start, width, count }: Bins, value: number): number {
  if (count === 1) return 0
  const bin = Math.floor((value - start) / width + TOLERANCE)
  return Math.max(0, Math.min(count - 1, bin))
}

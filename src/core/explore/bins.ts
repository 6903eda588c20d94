/** `count` bins of one width, each from its start up to the next one's. */
export interface Bins {
  code: 'bins'
  start: number
  width: number
  count: number
  /** They hold only whole numbers. */
  whole: boolean
}

export const NO_BINS: Bins = { code: 'bins', start: 0, width: 0, count: 0, whole: false }

export interface Extent {
  least: number
  most: number
  /** Every value is a whole number. */
  whole: boolean
}

/** Null if every value is a gap. */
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

/** At most about `wanted` bins with round edges. Whole numbers get whole widths, or some bins would catch more of them. */
export function binsOver({ least, most, whole }: Extent, wanted: number): Bins {
  const rough = most / wanted - least / wanted
  const power = 10 ** Math.floor(Math.log10(rough))
  const round = power * ([1, 2, 5].find((step) => step * power >= rough * (1 - 1e-9)) ?? 10)
  if (!(round > 0)) return { code: 'bins', start: least, width: whole ? 1 : 0, count: 1, whole }
  const width = whole ? Math.max(1, round) : round
  const start = Math.floor(least / width + 1e-9) * width
  const ample: Bins = { code: 'bins', start, width, count: 2 * wanted, whole }
  return { ...ample, count: 1 + binOf(ample, most) }
}

/** The allowance puts 0.3 in the bin that starts at 3 × 0.1. Values beyond the ends go in the end bins. */
export function binOf({ start, width, count }: Bins, value: number): number {
  return count === 1 ? 0 : Math.max(0, Math.min(count - 1, Math.floor((value - start) / width + 1e-9)))
}

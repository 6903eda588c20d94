// Surveys and instruments write −999, −200 or 888888 for "no value". Only the user can know, so these are only pointed out.

interface Counted {
  value: number
  count: number
}

/** A survey may have a code each for "refused", "does not know" and "not asked". */
const MOST_CODES = 3
/** As 99, −9, 888888, 999.9, 9997, or −200. */
const CODE_LIKE = /^(?:-?([1-9])\1+(?:\.\1+)?|-?9+[6-8]|-9|-[1-9]0{2,})$/

/** The largest distinct values, from the largest down; with a `sign` of −1, the smallest. */
function extremes(values: Float64Array, sign: 1 | -1): Counted[] {
  const found: Counted[] = []
  let least = -Infinity
  for (let index = 0; index < values.length; index++) {
    // Most sorted columns ascend, and from this end few of their values displace another.
    const value = values[sign > 0 ? values.length - 1 - index : index]
    if (!(sign * value >= least)) continue
    let place = 0
    while (place < found.length && sign * found[place].value > sign * value) place++
    if (found[place]?.value === value) found[place].count++
    else found.splice(place, 0, { value, count: 1 })
    if (found.length > MOST_CODES + 3) found.pop()
    if (found.length === MOST_CODES + 3) least = sign * found[found.length - 1].value
  }
  return found
}

/**
 * The values at one end that stand apart: further from the rest than the rest is wide, or alone below zero.
 * A long tail stands apart too, so each must look like a code or recur as no true extreme does.
 */
function codesAmong(end: Counted[], opposite: Counted[]): Counted[] {
  const isCodeLike = ({ value }: Counted): boolean => CODE_LIKE.test(String(value))
  const far = opposite.find((other) => !isCodeLike(other)) ?? opposite[0]
  for (let size = Math.min(MOST_CODES, end.length - 2); size > 0; size--) {
    const [codes, nearest, next] = [end.slice(0, size), end[size].value, end[size + 1].value]
    const distance = Math.abs(end[size - 1].value - nearest)
    const aloneBelowZero = end[size - 1].value < 0 && nearest >= 0 && distance > 1.5 * (next - nearest)
    const apart = distance > Math.abs(nearest - far.value)
    // Doses such as 1, 10, 100 and 1000 recur too.
    const abrupt = aloneBelowZero || (size === 1 && distance > 10 * Math.abs(next - nearest))
    const recurs = ({ value, count }: Counted): boolean =>
      abrupt && count >= 3 && Number.isInteger(value) && value !== 1 && end.length >= size + 3
    if ((apart || aloneBelowZero) && codes.every((code) => isCodeLike(code) || recurs(code))) return codes
  }
  return []
}

export function possibleGapCodes(values: Float64Array): Counted[] {
  const [low, high] = [extremes(values, -1), extremes(values, 1)]
  return [...codesAmong(low, high), ...codesAmong(high, low).reverse()]
}

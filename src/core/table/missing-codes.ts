// Surveys and instruments write −999, −200 or 888888 for "no value". The plain cases are read as missing,
// and the doubtful ones are only pointed out.
import { meanOf } from '../numeric/statistics'

export interface Counted {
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
    const codes = end.slice(0, size)
    const nearest = end[size].value
    const next = end[size + 1].value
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

/** As 99, −999, 999.9, 9997 or 8888, which hardly ever occur by chance. */
const CONVENTIONAL = /^-?(?:9{2,}(?:\.9+)?|9{2,}[6-8]|7{3,}|8{3,})$/
/** These are codes too, but only if they recur. */
const ROUND_NEGATIVE = /^-[1-9]0{2,}$/
/** A code lies this many times further from the other values than they lie from each other. */
const FAR = 3
const LEAST_RECURRENCES = 3

/** Prices such as 49, 199 and 24.99, among which 999 is one more. */
function endInNines(values: Float64Array): boolean {
  const nines = values.filter((value) => /(?:9|\.95)$/.test(String(value)))
  return nines.length > values.length / 2
}

/** Whether the candidates at one end of a column are codes beyond reasonable doubt. `others` are its other numbers. */
function areCertain(candidates: Counted[], others: Float64Array): boolean {
  if (others.length === 0 || endInNines(others.subarray(0, 1000))) return false
  const least = others.reduce((lowest, value) => Math.min(lowest, value))
  const greatest = others.reduce((highest, value) => Math.max(highest, value))
  const { value: innermost } = candidates[candidates.length - 1]
  const isBelow = innermost < least
  const distance = isBelow ? least - innermost : innermost - greatest
  const width = greatest - least
  const count = candidates.reduce((sum, candidate) => sum + candidate.count, 0)
  const recurs = count >= LEAST_RECURRENCES
  const isFar = distance > FAR * width
  const texts = candidates.map(({ value }) => String(value))
  if (!texts.every((text) => CODE_LIKE.test(text))) return false
  // Surveys write −9 below a short scale.
  if (innermost === -9 && least >= 0 && distance > width && recurs) return true
  if (!texts.some((text) => CONVENTIONAL.test(text)))
    return isFar && recurs && texts.every((text) => ROUND_NEGATIVE.test(text))

  const isLong = Math.abs(innermost) > 100
  if (innermost < 0 && isBelow) return isFar || (least >= 0 ? isLong || recurs : isLong && recurs)
  // A value that most rows have is the column's usual value.
  if (isBelow || count > others.length) return false
  // At the end of a long tail, 99999 may be a cap on true values.
  const mean = meanOf(others)
  const hasLongTail = greatest - mean > FAR * (mean - least)
  return isFar || (isLong && recurs && !hasLongTail)
}

/** −999 needs to stand apart less than other values do, so it is a candidate even inside a wide column's reach. */
function lowCandidates(low: Counted[], high: Counted[]): Counted[] {
  const apart = codesAmong(low, high)
  if (apart.length > 0 || low.length < 3) return apart
  const [lowest, next] = low
  const isCode = CONVENTIONAL.test(String(lowest.value)) && lowest.value < -100
  return isCode && (next.value >= 0 || lowest.value < 1.5 * next.value) ? [lowest] : []
}

export interface MissingCodes {
  certain: Counted[]
  doubtful: Counted[]
}

/** The values at either end of a column that may stand for "no value". Those that pass `isKnownValue` never do. */
export function findMissingCodes(
  values: Float64Array,
  isKnownValue: (value: number) => boolean = () => false
): MissingCodes {
  const low = extremes(values, -1)
  const high = extremes(values, 1)
  const ends = [lowCandidates(low, high), codesAmong(high, low)]
    .map((end) => end.filter(({ value }) => !isKnownValue(value)))
    .filter((end) => end.length > 0)
  const found: MissingCodes = { certain: [], doubtful: [] }
  if (ends.length === 0) return found
  const candidates = ends.flat().map(({ value }) => value)
  const others = values.filter((value) => !Number.isNaN(value) && !candidates.includes(value))
  for (const end of ends) {
    const ascending = end.toSorted((a, b) => a.value - b.value)
    found[areCertain(end, others) ? 'certain' : 'doubtful'].push(...ascending)
  }
  return found
}

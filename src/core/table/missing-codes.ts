// Surveys and instruments write −999, −200 or 888888 for "no value". The plain cases are read as missing,
// and the doubtful ones are only pointed out.
import { meanOf } from '../numeric/statistics'

export interface ValueCount {
  value: number
  count: number
}

export interface MissingCodes {
  certain: ValueCount[]
  doubtful: ValueCount[]
}

/** This matches 99, −9, 888888, 999.9, 9997 and −200. */
const CODE_LIKE = /^(?:-?([1-9])\1+(?:\.\1+)?|-?9+[6-8]|-9|-[1-9]0{2,})$/
/** This matches 99, −999, 999.9, 9997 and 8888, which hardly ever occur by chance. */
const CONVENTIONAL_CODE = /^-?(?:9{2,}(?:\.9+)?|9{2,}[6-8]|7{3,}|8{3,})$/
/** Numbers such as −200 are codes too, but only if they recur. */
const ROUND_NEGATIVE = /^-[1-9]0{2,}$/

/** A survey may have a code each for "refused", "does not know" and "not asked". */
const MAX_CODES = 3
/** Codes are judged against this many of the values next to them. */
const NEIGHBOURS = 3
const MIN_RECURRENCES = 3
/** A far value lies this many times further from the other values than they lie from each other. */
const FAR_RATIO = 3
/** A jump is abrupt if it is this many times the step between the next two values. */
const ABRUPT_RATIO = 10
/** A negative code needs only this smaller ratio. */
const NEGATIVE_RATIO = 1.5
/** A code beyond this size has at least three digits, and is less likely to be a true value. */
const SHORT_CODE_SIZE = 100
const VALUES_CHECKED_FOR_PRICES = 1000

/** The values at either end of a column that may stand for "no value". Those that pass `isKnownValue` never do. */
export function findMissingCodes(
  values: Float64Array,
  isKnownValue: (value: number) => boolean = () => false
): MissingCodes {
  const lowest = extremeValues(values, -1)
  const highest = extremeValues(values, 1)
  const candidatesByEnd = [lowCandidates(lowest, highest), candidatesAtEnd(highest, lowest)]
    .map((candidates) => candidates.filter(({ value }) => !isKnownValue(value)))
    .filter((candidates) => candidates.length > 0)
  const codes: MissingCodes = { certain: [], doubtful: [] }
  if (candidatesByEnd.length === 0) return codes

  const candidateValues = candidatesByEnd.flat().map(({ value }) => value)
  const otherValues = values.filter((value) => !Number.isNaN(value) && !candidateValues.includes(value))
  for (const candidates of candidatesByEnd) {
    const list = areCertain(candidates, otherValues) ? codes.certain : codes.doubtful
    list.push(...candidates.toSorted((a, b) => a.value - b.value))
  }
  return codes
}

/** The few largest distinct values, from the largest down. With a `sign` of −1, the smallest, from the smallest up. */
function extremeValues(values: Float64Array, sign: 1 | -1): ValueCount[] {
  const wanted = MAX_CODES + NEIGHBOURS
  const extremes: ValueCount[] = []
  let threshold = -Infinity
  for (let index = 0; index < values.length; index++) {
    // Most sorted columns ascend, and from this end few of their values displace another.
    const value = values[sign > 0 ? values.length - 1 - index : index]
    // Written so, the test passes over NaN too.
    if (!(sign * value >= threshold)) continue
    let rank = 0
    while (rank < extremes.length && sign * extremes[rank].value > sign * value) rank++
    if (extremes[rank]?.value === value) extremes[rank].count++
    else extremes.splice(rank, 0, { value, count: 1 })
    if (extremes.length > wanted) extremes.pop()
    if (extremes.length === wanted) threshold = sign * extremes[wanted - 1].value
  }
  return extremes
}

function isCodeLike({ value }: ValueCount): boolean {
  return CODE_LIKE.test(String(value))
}

/** The 1 of a column of tiny fractions is no code. */
function isRecurringWholeNumber({ value, count }: ValueCount): boolean {
  return count >= MIN_RECURRENCES && Number.isInteger(value) && value !== 1
}

/**
 * The values at one end that stand apart: further from the rest than the rest is wide, or alone below zero.
 * A long tail stands apart too, so each must look like a code or recur as no true extreme does.
 */
function candidatesAtEnd(end: ValueCount[], oppositeEnd: ValueCount[]): ValueCount[] {
  const farthest = oppositeEnd.find((other) => !isCodeLike(other)) ?? oppositeEnd[0]
  for (let size = Math.min(MAX_CODES, end.length - 2); size > 0; size--) {
    const innermost = end[size - 1].value
    const neighbour = end[size].value
    const nextStep = end[size + 1].value - neighbour
    const distance = Math.abs(innermost - neighbour)
    const isAloneBelowZero = innermost < 0 && neighbour >= 0 && distance > NEGATIVE_RATIO * nextStep
    const isApart = distance > Math.abs(neighbour - farthest.value)
    if (!isApart && !isAloneBelowZero) continue

    // Doses such as 1, 10, 100 and 1000 recur too, so recurrence counts only after an abrupt jump.
    const isAbrupt = isAloneBelowZero || (size === 1 && distance > ABRUPT_RATIO * Math.abs(nextStep))
    const recurrenceCounts = isAbrupt && end.length >= size + NEIGHBOURS
    const candidates = end.slice(0, size)
    if (candidates.every((one) => isCodeLike(one) || (recurrenceCounts && isRecurringWholeNumber(one))))
      return candidates
  }
  return []
}

/** −999 needs to stand apart less than other values do, so it is a candidate even inside a wide column's reach. */
function lowCandidates(lowest: ValueCount[], highest: ValueCount[]): ValueCount[] {
  const apart = candidatesAtEnd(lowest, highest)
  if (apart.length > 0 || lowest.length < 3) return apart
  const [minimum, next] = lowest
  const isLongCode = CONVENTIONAL_CODE.test(String(minimum.value)) && minimum.value < -SHORT_CODE_SIZE
  const isWellBelow = next.value >= 0 || minimum.value < NEGATIVE_RATIO * next.value
  return isLongCode && isWellBelow ? [minimum] : []
}

/** Whether most values end as prices such as 49, 199 and 24.99 do. Among those, 999 is one more. */
function lookLikePrices(values: Float64Array): boolean {
  const prices = values.filter((value) => /(?:9|\.95)$/.test(String(value)))
  return prices.length > values.length / 2
}

/** Whether the candidates at one end of a column, outermost first, are codes beyond reasonable doubt. */
function areCertain(candidates: ValueCount[], otherValues: Float64Array): boolean {
  if (otherValues.length === 0 || !candidates.every(isCodeLike)) return false
  if (lookLikePrices(otherValues.subarray(0, VALUES_CHECKED_FOR_PRICES))) return false

  const min = otherValues.reduce((lowest, value) => Math.min(lowest, value))
  const max = otherValues.reduce((highest, value) => Math.max(highest, value))
  const innermost = candidates[candidates.length - 1].value
  const isBelow = innermost < min
  const distance = isBelow ? min - innermost : innermost - max
  const isFar = distance > FAR_RATIO * (max - min)
  const count = candidates.reduce((sum, candidate) => sum + candidate.count, 0)
  const recurs = count >= MIN_RECURRENCES

  // Surveys write −9 below a short scale.
  if (innermost === -9 && min >= 0 && distance > max - min && recurs) return true
  const texts = candidates.map(({ value }) => String(value))
  if (!texts.some((text) => CONVENTIONAL_CODE.test(text)))
    return isFar && recurs && texts.every((text) => ROUND_NEGATIVE.test(text))

  const isLong = Math.abs(innermost) > SHORT_CODE_SIZE
  if (isBelow) {
    if (innermost >= 0) return false
    if (isFar) return true
    const isOnlyNegative = min >= 0
    return isOnlyNegative ? isLong || recurs : isLong && recurs
  }
  // A value that most rows have is the column's usual value.
  if (count > otherValues.length) return false
  // At the end of a long tail, 99999 may be a cap on true values.
  const mean = meanOf(otherValues)
  const hasLongTail = max - mean > FAR_RATIO * (mean - min)
  return isFar || (isLong && recurs && !hasLongTail)
}

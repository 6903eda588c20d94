// Finds sentinels, also called missing-value codes: numbers such as −999, −200 or 888888 that surveys and instruments
// write for "no value". Certain sentinels are read as missing. Doubtful ones only cause a warning.
import { meanOf } from '../numeric/statistics'

export interface ValueCount {
  value: number
  count: number
}

export interface MissingCodes {
  certain: ValueCount[]
  doubtful: ValueCount[]
}

/** Matches possible sentinels, such as 99, −9, 888888, 999.9, 9997 and −200. */
const POSSIBLE_SENTINEL = /^(?:-?([1-9])\1+(?:\.\1+)?|-?9+[6-8]|-9|-[1-9]0{2,})$/
/** Matches conventional sentinels, which rarely occur by chance, such as 99, −999, 999.9, 9997 and 8888. */
const CONVENTIONAL_SENTINEL = /^-?(?:9{2,}(?:\.9+)?|9{2,}[6-8]|7{3,}|8{3,})$/
/** Matches numbers such as −200, which count as sentinels only if they repeat. */
const ROUND_NEGATIVE = /^-[1-9]0{2,}$/

/** The limit at each end of a column. A survey may have one each for "refused", "does not know" and "not asked". */
const MAX_SENTINELS = 3
/** The number of next most extreme values that the candidates are compared with. */
const NEIGHBOUR_COUNT = 3
const MIN_RECURRENCES = 3
/** A value is far if its distance from the other values is more than this multiple of their range. */
const FAR_RATIO = 3
/** A column has a long tail if its maximum is more than this multiple as far from the mean as its minimum. */
const LONG_TAIL_RATIO = 3
/** A jump is abrupt if it is more than this multiple of the step between the next two values. */
const ABRUPT_RATIO = 10
/** The smaller multiple that is enough to set a negative sentinel apart. */
const NEGATIVE_RATIO = 1.5
/** A sentinel with a larger absolute value is "long". It has at least three digits, and is less likely to be real. */
const MAX_SHORT_SENTINEL = 100
const VALUES_CHECKED_FOR_PRICES = 1000

/** Finds the sentinels among a column's lowest and highest values. Values that pass `isKnownValue` are excluded. */
export function findMissingCodes(
  values: Float64Array,
  isKnownValue: (value: number) => boolean = () => false
): MissingCodes {
  const lowest = extremeValues(values, -1)
  const highest = extremeValues(values, 1)
  const candidatesByEnd = [lowCandidates(lowest, highest), candidatesAtEnd(highest, lowest)]
    .map((candidates) => candidates.filter(({ value }) => !isKnownValue(value)))
    .filter((candidates) => candidates.length > 0)
  const sentinels: MissingCodes = { certain: [], doubtful: [] }
  if (candidatesByEnd.length === 0) return sentinels

  const candidateValues = candidatesByEnd.flat().map(({ value }) => value)
  const otherValues = values.filter((value) => !Number.isNaN(value) && !candidateValues.includes(value))
  for (const candidates of candidatesByEnd) {
    const list = areCertain(candidates, otherValues) ? sentinels.certain : sentinels.doubtful
    list.push(...candidates.toSorted((a, b) => a.value - b.value))
  }
  return sentinels
}

/** Returns the few most extreme distinct values, most extreme first: the largest if `sign` is 1, the smallest if −1. */
function extremeValues(values: Float64Array, sign: 1 | -1): ValueCount[] {
  const wanted = MAX_SENTINELS + NEIGHBOUR_COUNT
  const extremes: ValueCount[] = []
  let threshold = -Infinity
  for (let index = 0; index < values.length; index++) {
    // Sorted columns usually ascend. Starting at the extreme end then avoids most insertions.
    const value = values[sign > 0 ? values.length - 1 - index : index]
    // The negated comparison also skips NaN.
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

function looksLikeSentinel({ value }: ValueCount): boolean {
  return POSSIBLE_SENTINEL.test(String(value))
}

/** The value 1 is excluded, because it is a natural maximum for a column of small fractions. */
function isRecurringWholeNumber({ value, count }: ValueCount): boolean {
  return count >= MIN_RECURRENCES && Number.isInteger(value) && value !== 1
}

/** Surveys follow a scale such as 1 to 5 with 8 and 9, or with 7, 8 and 9, for the kinds of no answer. */
function areCodesOfShortScale(candidates: ValueCount[], topOfScale: number, nextStep: number): boolean {
  const countsDownFromNine = candidates.every(
    (one, index) => one.value === 9 - index && isRecurringWholeNumber(one)
  )
  return candidates.length > 1 && countsDownFromNine && topOfScale <= 5 && nextStep === -1
}

/**
 * Returns the possible sentinels at one end of a column. They must be separated from the other values: further away
 * than the range of those values, or the only negative values. Real values in a long tail are separated too, so each
 * candidate must also look like a sentinel or be a repeated whole number.
 */
function candidatesAtEnd(end: ValueCount[], oppositeEnd: ValueCount[]): ValueCount[] {
  const farthest = oppositeEnd.find((other) => !looksLikeSentinel(other)) ?? oppositeEnd[0]
  for (let size = Math.min(MAX_SENTINELS, end.length - 2); size > 0; size--) {
    const innermost = end[size - 1].value
    const neighbour = end[size].value
    const nextStep = end[size + 1].value - neighbour
    const distance = Math.abs(innermost - neighbour)
    const isAloneBelowZero = innermost < 0 && neighbour >= 0 && distance > NEGATIVE_RATIO * nextStep
    const isApart = distance > Math.abs(neighbour - farthest.value)
    const candidates = end.slice(0, size)
    if (areCodesOfShortScale(candidates, neighbour, nextStep)) return candidates
    if (!isApart && !isAloneBelowZero) continue

    // Doses such as 1, 10, 100 and 1000 also repeat, so repetition is evidence only after an abrupt jump.
    const isAbrupt = isAloneBelowZero || distance > ABRUPT_RATIO * Math.abs(nextStep)
    const acceptsRepeatedValues = isAbrupt && end.length >= size + NEIGHBOUR_COUNT
    if (
      candidates.every(
        (one) => looksLikeSentinel(one) || (acceptsRepeatedValues && isRecurringWholeNumber(one))
      )
    )
      return candidates
  }
  return []
}

/** Like `candidatesAtEnd` for the low end, but also accepts a minimum such as −999 that is less clearly separated. */
function lowCandidates(lowest: ValueCount[], highest: ValueCount[]): ValueCount[] {
  const apart = candidatesAtEnd(lowest, highest)
  if (apart.length > 0 || lowest.length < 3) return apart
  const [minimum, next] = lowest
  const isLongSentinel =
    CONVENTIONAL_SENTINEL.test(String(minimum.value)) && minimum.value < -MAX_SHORT_SENTINEL
  const isWellBelow = next.value >= 0 || minimum.value < NEGATIVE_RATIO * next.value
  return isLongSentinel && isWellBelow ? [minimum] : []
}

/** Whether most values look like prices, such as 49, 199 and 24.99. In such a column, 999 is probably a real price. */
function lookLikePrices(values: Float64Array): boolean {
  const prices = values.filter((value) => /(?:9|\.95)$/.test(String(value)))
  return prices.length > values.length / 2
}

/** Whether the candidates at one end of a column are almost certainly sentinels. The most extreme comes first. */
function areCertain(candidates: ValueCount[], otherValues: Float64Array): boolean {
  if (otherValues.length === 0 || !candidates.every(looksLikeSentinel)) return false
  if (lookLikePrices(otherValues.subarray(0, VALUES_CHECKED_FOR_PRICES))) return false

  const min = otherValues.reduce((lowest, value) => Math.min(lowest, value))
  const max = otherValues.reduce((highest, value) => Math.max(highest, value))
  const innermost = candidates[candidates.length - 1].value
  const isBelow = innermost < min
  const distance = isBelow ? min - innermost : innermost - max
  const isFar = distance > FAR_RATIO * (max - min)
  const count = candidates.reduce((sum, candidate) => sum + candidate.count, 0)
  const recurs = count >= MIN_RECURRENCES

  // Surveys with a short rating scale use −9 as a sentinel.
  if (innermost === -9 && min >= 0 && distance > max - min && recurs) return true
  const texts = candidates.map(({ value }) => String(value))
  if (!texts.some((text) => CONVENTIONAL_SENTINEL.test(text)))
    return isFar && recurs && texts.every((text) => ROUND_NEGATIVE.test(text))

  const evidence = { isFar, recurs, isLong: Math.abs(innermost) > MAX_SHORT_SENTINEL }
  if (isBelow) return innermost < 0 && isCertainBelow(evidence, min)

  // A value that occurs in most rows is a real value.
  if (count > otherValues.length) return false
  return isCertainAbove(evidence, { min, max, mean: meanOf(otherValues) })
}

interface SentinelEvidence {
  isFar: boolean
  recurs: boolean
  isLong: boolean
}

/** The rule for conventional negative sentinels below the other values. */
function isCertainBelow({ isFar, recurs, isLong }: SentinelEvidence, otherMin: number): boolean {
  if (isFar) return true
  const othersAreNonNegative = otherMin >= 0
  return othersAreNonNegative ? isLong || recurs : isLong && recurs
}

/** The rule for conventional sentinels above the other values. */
function isCertainAbove(
  { isFar, recurs, isLong }: SentinelEvidence,
  others: { min: number; max: number; mean: number }
): boolean {
  // At the end of a long tail, 99999 may be a cap on real values.
  const hasLongTail = others.max - others.mean > LONG_TAIL_RATIO * (others.mean - others.min)
  return isFar || (isLong && recurs && !hasLongTail)
}

/**
 * Returns the mean and the population standard deviation. It takes two passes, so that a large offset causes
 * no loss of precision.
 */
export function meanAndDeviation(values: Float64Array): { mean: number; deviation: number } {
  let sum = 0
  for (let index = 0; index < values.length; index++) sum += values[index] - values[0]
  const mean = values[0] + sum / values.length
  let squares = 0
  for (let index = 0; index < values.length; index++)
    squares += (values[index] - mean) * (values[index] - mean)
  return { mean, deviation: Math.sqrt(squares / values.length) }
}

/** Ignores NaN. Without any other value, the minimum is ∞ and the maximum −∞. */
export function minAndMax(values: Float64Array): [min: number, max: number] {
  let min = Infinity
  let max = -Infinity
  for (let index = 0; index < values.length; index++) {
    if (values[index] < min) min = values[index]
    if (values[index] > max) max = values[index]
  }
  return [min, max]
}

/** Ignores NaN. */
export function areWholeNumbers(values: Float64Array): boolean {
  for (let index = 0; index < values.length; index++)
    if (Math.floor(values[index]) < values[index]) return false
  return true
}

/** Returns a quantile of sorted values. It interpolates between neighbours, as spreadsheets do. */
export function quantile(sorted: Float64Array, share: number): number {
  const position = share * (sorted.length - 1)
  const below = sorted[Math.floor(position)]
  const above = sorted[Math.ceil(position)]
  return below + (position % 1) * (above - below)
}

/**
 * Returns the quantiles at ascending `shares` of values that are in any order, with no NaN among them. It
 * reorders the values, but takes less time than a sort.
 */
export function quantilesOf(values: Float64Array, shares: number[]): number[] {
  const positions = shares.map((share) => share * (values.length - 1))
  const ranks = positions.flatMap((position) => [Math.floor(position), Math.ceil(position)])
  const maxDepth = 2 * Math.log2(values.length)
  quickselect(values, ranks, { first: 0, last: values.length - 1 }, maxDepth)
  return shares.map((share) => quantile(values, share))
}

/** A range of array indexes, with both ends included. */
interface InclusiveRange {
  first: number
  last: number
}

/** A range shorter than this is simply sorted. */
const SHORT_RANGE = 32

/**
 * Moves the value of each rank to where a sort would put it. If poor pivots use up `depthLeft`, it sorts what is left.
 */
function quickselect(values: Float64Array, ranks: number[], range: InclusiveRange, depthLeft: number): void {
  const { first, last } = range
  const ranksInRange = ranks.filter((rank) => rank >= first && rank <= last)
  if (ranksInRange.length === 0) return
  if (last - first < SHORT_RANGE || depthLeft < 0) {
    values.subarray(first, last + 1).sort()
    return
  }
  const pivot = medianOfThree(values[first], values[(first + last) >> 1], values[last])
  const smallerEnd = partition(values, range, pivot, false)
  // If the pivot is the smallest value, the values equal to it are split off, or else the recursion would make
  // no progress.
  const restStart = smallerEnd > first ? smallerEnd : partition(values, range, pivot, true)
  quickselect(values, ranksInRange, { first, last: smallerEnd - 1 }, depthLeft - 1)
  quickselect(values, ranksInRange, { first: restStart, last }, depthLeft - 1)
}

function medianOfThree(a: number, b: number, c: number): number {
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c))
}

/**
 * Moves the values below the pivot to the front, and also those equal to it if `withTies` is set. Returns where
 * the rest begin.
 */
function partition(
  values: Float64Array,
  { first, last }: InclusiveRange,
  pivot: number,
  withTies: boolean
): number {
  const tieMask = withTies ? 1 : 0
  let front = first
  for (let index = first; index <= last; index++) {
    const value = values[index]
    values[index] = values[front]
    values[front] = value
    // The comparisons are added as numbers, because a branch on the value would be mispredicted half of the time.
    front += +(value < pivot) | (tieMask & +(value === pivot))
  }
  return front
}

export function sumOf(values: ArrayLike<number>): number {
  let sum = 0
  for (let at = 0; at < values.length; at++) sum += values[at]
  return sum
}

export function meanOf(values: ArrayLike<number>, weights?: Float64Array): number {
  if (!weights) return sumOf(values) / values.length
  let sum = 0
  for (let at = 0; at < values.length; at++) sum += weights[at] * values[at]
  return sum / sumOf(weights)
}

/** Returns the smallest value that has more than half of the weight at or below it. */
export function medianOf(values: Float64Array, weights?: Float64Array): number {
  if (!weights) return values.toSorted()[values.length >> 1]
  const order = [...values.keys()].sort((a, b) => values[a] - values[b])
  let weightLeft = sumOf(weights) / 2
  for (const at of order) {
    weightLeft -= weights[at]
    if (weightLeft < 0) return values[at]
  }
  return values[0]
}

/** The mean and the population deviation, in two passes so that a large offset costs no digits. */
export function meanAndDeviation(values: Float64Array): { mean: number; deviation: number } {
  let sum = 0
  for (let index = 0; index < values.length; index++) sum += values[index] - values[0]
  const mean = values[0] + sum / values.length
  let squares = 0
  for (let index = 0; index < values.length; index++)
    squares += (values[index] - mean) * (values[index] - mean)
  return { mean, deviation: Math.sqrt(squares / values.length) }
}

/** Interpolates between neighbours, as spreadsheets do. */
export function quantile(sorted: Float64Array, share: number): number {
  const place = share * (sorted.length - 1)
  const below = sorted[Math.floor(place)]
  const above = sorted[Math.ceil(place)]
  return below + (place % 1) * (above - below)
}

/** As `quantile` at ascending shares, of values in any order and none NaN. It reorders them, but less than a sort would. */
export function quantilesOf(values: Float64Array, shares: number[]): number[] {
  const places = shares.map((share) => share * (values.length - 1))
  const ranks = places.flatMap((place) => [Math.floor(place), Math.ceil(place)])
  settleRanks(values, 0, values.length - 1, ranks, 2 * Math.log2(values.length))
  return shares.map((share) => quantile(values, share))
}

/** Quickselect for several ranks at once. Where the pivots keep being poor, it sorts what is left. */
function settleRanks(
  values: Float64Array,
  first: number,
  last: number,
  ranks: number[],
  depth: number
): void {
  const wanted = ranks.filter((rank) => rank >= first && rank <= last)
  if (wanted.length === 0) return
  if (last - first < 32 || depth < 0) {
    values.subarray(first, last + 1).sort()
    return
  }
  const a = values[first]
  const b = values[(first + last) >> 1]
  const c = values[last]
  const pivot = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c))
  const smaller = moveToFront(values, first, last, pivot, 0)
  // Values equal to a pivot that is the least are set apart, or a run of ties would never shrink.
  const rest = smaller > first ? smaller : moveToFront(values, first, last, pivot, 1)
  settleRanks(values, first, smaller - 1, wanted, depth - 1)
  settleRanks(values, rest, last, wanted, depth - 1)
}

/** Moves the values below the pivot to the front, with `ties` 1 those equal too, and gives where the rest begin. It never branches on a value. */
function moveToFront(values: Float64Array, first: number, last: number, pivot: number, ties: 0 | 1): number {
  let front = first
  for (let index = first; index <= last; index++) {
    const value = values[index]
    values[index] = values[front]
    values[front] = value
    front += +(value < pivot) | (ties & +(value === pivot))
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

/** The least value that has more than half of the weight at or below it. */
export function medianOf(values: Float64Array, weights?: Float64Array): number {
  if (!weights) return values.toSorted()[values.length >> 1]
  let left = sumOf(weights) / 2
  const order = [...values.keys()].sort((a, b) => values[a] - values[b])
  return values[order.find((at) => (left -= weights[at]) < 0) ?? 0]
}

// Where the piecewise-linear transforms bend.
import { differByRounding } from './scaling'

/** The distinct values, ascending, and how many rows have each. */
export interface Ties {
  values: number[]
  counts: number[]
}

export function tiesOf(sorted: Float64Array): Ties {
  const ties: Ties = { values: [], counts: [] }
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (end < sorted.length && differByRounding(sorted[first], sorted[end])) end++
    ties.values.push(sorted[first])
    ties.counts.push(end - first)
  }
  return ties
}

/** The most rows that one value counts for, so that a value which most rows share takes one knot and not most of them. */
function weightLimit(counts: number[], knots: number): number {
  let limit = Infinity
  let heavy = 0
  for (;;) {
    let rest = 0
    let over = 0
    for (const count of counts) {
      if (count > limit) over++
      else rest += count
    }
    if (limit < Infinity && over === heavy) return limit
    heavy = over
    limit = rest / (knots - heavy)
  }
}

/** At most `knots` places among the distinct values, the first and last too, with about as many rows between each two. */
export function knotPlaces({ counts }: Ties, knots: number): number[] {
  if (counts.length <= knots) return [...counts.keys()]
  const limit = weightLimit(counts, knots)
  const step = counts.reduce((sum, count) => sum + Math.min(count, limit), 0) / (knots - 1)
  const places = [0]
  let passed = 0
  let next = 1
  for (let place = 0; place < counts.length - 1 && next < knots - 1; place++) {
    passed += Math.min(counts[place], limit)
    if (passed < next * step) continue
    if (place > 0) places.push(place)
    next++
  }
  return [...places, counts.length - 1]
}

const RANK_KNOTS = 65

/** The share of the values below each knot, plus half of those equal to it. Between knots a line is close enough. */
export function midRanks(ties: Ties): { knots: number[]; ranks: number[] } {
  const { values, counts } = ties
  const total = counts.reduce((sum, count) => sum + count, 0)
  const chosen = new Set(knotPlaces(ties, RANK_KNOTS))
  // The rank leaps on either side of a common value.
  const isCommon = (place: number): boolean => counts[place] > total / RANK_KNOTS
  const [knots, ranks]: number[][] = [[], []]
  for (let place = 0, below = 0; place < values.length; below += counts[place++]) {
    if (!chosen.has(place) && !isCommon(place - 1) && !isCommon(place) && !isCommon(place + 1)) continue
    knots.push(values[place])
    ranks.push((below + counts[place] / 2) / total)
  }
  return { knots, ranks }
}

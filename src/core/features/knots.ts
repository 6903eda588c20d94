// Chooses the knots, which are the values at which a piecewise-linear transform bends.
import { sumOf } from '../numeric/statistics'
import { differOnlyByRounding } from './scaling'

/** The distinct values of a column, ascending, and how many rows have each. */
export interface ValueCounts {
  values: number[]
  counts: number[]
}

export function countValues(sorted: Float64Array): ValueCounts {
  const values: number[] = []
  const counts: number[] = []
  let end = 0
  while (end < sorted.length) {
    const first = end
    while (end < sorted.length && differOnlyByRounding(sorted[first], sorted[end])) end++
    values.push(sorted[first])
    counts.push(end - first)
  }
  return { values, counts }
}

/**
 * Finds a cap on the row count of any one value, so that a very common value gets one knot instead of most of them.
 * Each value over the cap gets one knot. The cap is the number of remaining rows divided by the number of remaining
 * knots. Lowering the cap can put more values over it, so the loop repeats until that number stops changing.
 */
function findCountCap(counts: number[], knotCount: number): number {
  let cap = Infinity
  let previousCappedValues = -1
  while (true) {
    let uncappedRows = 0
    let cappedValues = 0
    for (const count of counts) {
      if (count > cap) cappedValues++
      else uncappedRows += count
    }
    if (cappedValues === previousCappedValues) return cap
    previousCappedValues = cappedValues
    cap = uncappedRows / (knotCount - cappedValues)
  }
}

/**
 * Returns the indexes of at most `knotCount` values, including both ends, with about equal numbers of rows between
 * them.
 */
export function chooseKnots({ counts }: ValueCounts, knotCount: number): number[] {
  if (counts.length <= knotCount) return [...counts.keys()]
  const cap = findCountCap(counts, knotCount)
  const rowsPerPiece = counts.reduce((sum, count) => sum + Math.min(count, cap), 0) / (knotCount - 1)
  const indexes = [0]
  let rowsPassed = 0
  let nextKnot = 1
  for (let index = 0; index < counts.length - 1 && nextKnot < knotCount - 1; index++) {
    rowsPassed += Math.min(counts[index], cap)
    if (rowsPassed < nextKnot * rowsPerPiece) continue
    if (index > 0) indexes.push(index)
    nextKnot++
  }
  return [...indexes, counts.length - 1]
}

const RANK_KNOTS = 65

/**
 * Returns knots and their ranks, between which other ranks are interpolated. A knot's rank is the share of values below
 * it, plus half the share equal to it.
 */
export function midRanks(valueCounts: ValueCounts): { knots: number[]; ranks: number[] } {
  const { values, counts } = valueCounts
  const total = sumOf(counts)
  const evenlySpaced = new Set(chooseKnots(valueCounts, RANK_KNOTS))
  const isCommon = (index: number): boolean => counts[index] > total / RANK_KNOTS
  const knots: number[] = []
  const ranks: number[] = []
  let rowsBelow = 0
  for (let index = 0; index < values.length; index++) {
    // The rank jumps on either side of a common value, so that value and both its neighbours are knots too.
    if (evenlySpaced.has(index) || isCommon(index - 1) || isCommon(index) || isCommon(index + 1)) {
      knots.push(values[index])
      ranks.push((rowsBelow + counts[index] / 2) / total)
    }
    rowsBelow += counts[index]
  }
  return { knots, ranks }
}

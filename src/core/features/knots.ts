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
 * Finds the most rows that one value may count for, so that a value which most rows share takes one knot and not most
 * of them. Each value over the cap takes one knot, and the cap is the other rows' share of each remaining knot. Lowering
 * the cap can put more values over it, so this repeats until it does not.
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

/** Picks at most `knotCount` of the values, by index. They include both ends, and have about as many rows between each two. */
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

/** A knot's rank is the share of the values below it, plus half of those equal to it. Between knots, a line is close enough. */
export function midRanks(valueCounts: ValueCounts): { knots: number[]; ranks: number[] } {
  const { values, counts } = valueCounts
  const total = sumOf(counts)
  const evenlySpaced = new Set(chooseKnots(valueCounts, RANK_KNOTS))
  const isCommon = (index: number): boolean => counts[index] > total / RANK_KNOTS
  const knots: number[] = []
  const ranks: number[] = []
  let rowsBelow = 0
  for (let index = 0; index < values.length; index++) {
    // The rank leaps on either side of a common value, so that value and both its neighbours are knots too.
    if (evenlySpaced.has(index) || isCommon(index - 1) || isCommon(index) || isCommon(index + 1)) {
      knots.push(values[index])
      ranks.push((rowsBelow + counts[index] / 2) / total)
    }
    rowsBelow += counts[index]
  }
  return { knots, ranks }
}

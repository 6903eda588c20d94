// Finds the few values of a column that lie far beyond all the others, such as those with a misplaced decimal mark.
import { rowsWithValues, valuesAt } from '../numeric/arrays'
import { meanAndDeviation, minAndMax, quantilesOf } from '../numeric/statistics'
import type { NumberTarget } from './target'

const MAX_EXTREME_ROWS = 5
/** At most 1 row in 30 can be extreme, so a smaller column has no extreme values. */
const ROWS_PER_EXTREME = 30
/**
 * A value is extreme if it is over 4 times as far from the median as the next-farthest value. All values beyond it are
 * extreme too. An ordinary long tail has no such jump.
 */
const MIN_JUMP = 4

export interface ExtremeValues {
  column: string
  /** The row that is farthest from the median comes first. */
  rows: Int32Array
  values: number[]
  /** All the other values lie in this range. */
  range: [min: number, max: number]
}

/**
 * A quick test that rules out most columns. The extremes must hold over half of the squared distances from the median.
 * None of those exceeds the squared range, and their sum is at least the sum of squares about the mean.
 */
function hasNoRoomForExtremes(values: Float64Array): boolean {
  const [min, max] = minAndMax(values)
  const sumOfSquares = values.length * meanAndDeviation(values).deviation ** 2
  return MAX_EXTREME_ROWS * (max - min) ** 2 < sumOfSquares / 2
}

/** Finds the few values, if any, that lie far beyond all others and make up most of the column's variance. */
export function extremeValues(
  column: { name: string; values: Float64Array },
  candidateRows: Int32Array
): ExtremeValues | null {
  const rows = rowsWithValues(column.values, candidateRows)
  if (rows.length < ROWS_PER_EXTREME) return null
  const values = valuesAt(column.values, rows)
  if (hasNoRoomForExtremes(values)) return null
  const [median] = quantilesOf(values.slice(), [0.5])
  const distances = new Float64Array(values.length)
  for (let at = 0; at < values.length; at++) distances[at] = Math.abs(values[at] - median)

  // Only the `maxCount + 1` farthest values need sorting: the possible extremes, and one more to compare them with. Of
  // n sorted distances, the one at index i is the quantile i / (n − 1). So this quantile is the distance that has
  // `maxCount + 1` others above it.
  const maxCount = Math.min(MAX_EXTREME_ROWS, Math.floor(rows.length / ROWS_PER_EXTREME))
  const [bulkDistance] = quantilesOf(distances.slice(), [1 - (maxCount + 1) / (rows.length - 1)])
  const farthest: number[] = []
  for (let at = 0; at < distances.length; at++) if (distances[at] > bulkDistance) farthest.push(at)
  farthest.sort((a, b) => distances[b] - distances[a])
  const nextSmallerDistance = (rank: number): number => distances[farthest[rank + 1]] ?? bulkDistance
  const lastJump = farthest
    .slice(0, maxCount)
    .findLastIndex(
      (at, rank) => nextSmallerDistance(rank) > 0 && distances[at] > MIN_JUMP * nextSmallerDistance(rank)
    )
  if (lastJump < 0) return null

  const ordinaryDistance = nextSmallerDistance(lastJump)
  let extremeSquares = 0
  let ordinarySquares = 0
  for (const distance of distances) {
    if (distance > ordinaryDistance) extremeSquares += distance ** 2
    else ordinarySquares += distance ** 2
  }
  // The extremes matter only if they contribute more to the sum of squares than all the other values together. If both
  // sums overflow, their difference is NaN and the extremes are still reported.
  if (extremeSquares - ordinarySquares <= 0) return null

  const ordinaryValues = values.filter((_, at) => distances[at] <= ordinaryDistance)
  const [min, max] = quantilesOf(ordinaryValues, [0, 1])
  const extremePositions = farthest.slice(0, lastJump + 1)
  return {
    column: column.name,
    rows: Int32Array.from(extremePositions, (at) => rows[at]),
    values: extremePositions.map((at) => values[at]),
    range: [min, max]
  }
}

/**
 * A high value counts as mistyped if, on a logarithmic scale, it is over 1.5 times as far from the median as the
 * largest ordinary value.
 */
const MIN_LOG_DISTANCE_RATIO = 1.5

/** Finds the extreme values that are probably typing mistakes, because even a long tail would not explain them. */
export function mistypedRows(column: Pick<NumberTarget, 'name' | 'values' | 'rows'>): Int32Array {
  const { values, rows } = column
  const extremes = extremeValues(column, rows)
  if (!extremes) return new Int32Array(0)
  const [min, max] = extremes.range
  // A column with negative values has no logarithmic scale to test on, so all its extremes count as mistyped.
  if (min < 0) return extremes.rows
  const positiveValues = valuesAt(values, rows).filter((value) => value > 0)
  const [median] = quantilesOf(positiveValues, [0.5])
  const upperLimit = median * (max / median) ** MIN_LOG_DISTANCE_RATIO
  // A column with no ordinary negative values can have a long tail only upwards. So every low extreme counts as
  // mistyped.
  return extremes.rows.filter((row) => values[row] < min || values[row] > upperLimit)
}

export function withoutMistypedRows(target: NumberTarget): NumberTarget {
  const mistyped = mistypedRows(target)
  if (mistyped.length === 0) return target
  return { ...target, rows: target.rows.filter((row) => !mistyped.includes(row)) }
}

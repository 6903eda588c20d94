// Finds the few values of a column that lie far beyond all the others, such as those with a misplaced decimal mark.
import { valuesAt } from '../numeric/arrays'
import { quantilesOf } from '../numeric/statistics'
import type { NumberTarget } from './target'

const MAX_EXTREME_ROWS = 5
/** At most one row in this many can be extreme. */
const ROWS_PER_EXTREME = 30
/** A long tail thins out by degrees. An extreme value is over this many times as far from the median as the next. */
const MIN_JUMP = 4

export interface ExtremeValues {
  column: string
  /** The row that is farthest from the median comes first. */
  rows: Int32Array
  values: number[]
  /** All the other values lie in this range. */
  range: [min: number, max: number]
}

/** Finds the few values, if any, that lie far beyond all others and make up most of the column's variance. */
export function extremeValues(
  column: { name: string; values: Float64Array },
  candidateRows: Int32Array
): ExtremeValues | null {
  const rows = candidateRows.filter((row) => !Number.isNaN(column.values[row]))
  if (rows.length < ROWS_PER_EXTREME) return null
  const values = valuesAt(column.values, rows)
  const [median] = quantilesOf(values.slice(), [0.5])
  const distances = values.map((value) => Math.abs(value - median))

  // Only the few farthest values need sorting. The rest lie within `bulkDistance` of the median.
  const maxCount = Math.min(MAX_EXTREME_ROWS, Math.floor(rows.length / ROWS_PER_EXTREME))
  const [bulkDistance] = quantilesOf(distances.slice(), [1 - (maxCount + 1) / (rows.length - 1)])
  const farthest = [...rows.keys()]
    .filter((at) => distances[at] > bulkDistance)
    .sort((a, b) => distances[b] - distances[a])
  const distanceAfter = (rank: number): number => distances[farthest[rank + 1]] ?? bulkDistance
  const lastJump = farthest
    .slice(0, maxCount)
    .findLastIndex((at, rank) => distanceAfter(rank) > 0 && distances[at] > MIN_JUMP * distanceAfter(rank))
  if (lastJump < 0) return null

  const ordinaryDistance = distanceAfter(lastJump)
  let extremeSquares = 0
  let ordinarySquares = 0
  for (const distance of distances) {
    if (distance > ordinaryDistance) extremeSquares += distance ** 2
    else ordinarySquares += distance ** 2
  }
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

/** On a logarithmic scale, a mistyped value is this many times as far from the median as the largest ordinary one. */
const BEYOND_LONG_TAIL = 1.5

/** Finds the rows whose value is extreme, and too far out even for a long tail. */
export function mistypedRows(column: Pick<NumberTarget, 'name' | 'values' | 'rows'>): Int32Array {
  const { values, rows } = column
  const extremes = extremeValues(column, rows)
  if (!extremes) return new Int32Array(0)
  const [min, max] = extremes.range
  // A column with negative values has no logarithmic scale.
  if (min < 0) return extremes.rows
  const positiveValues = valuesAt(values, rows).filter((value) => value > 0)
  const [median] = quantilesOf(positiveValues, [0.5])
  const upperLimit = median * (max / median) ** BEYOND_LONG_TAIL
  return extremes.rows.filter((row) => values[row] < min || values[row] > upperLimit)
}

export function withoutMistypedRows(target: NumberTarget): NumberTarget {
  const mistyped = mistypedRows(target)
  if (mistyped.length === 0) return target
  return { ...target, rows: target.rows.filter((row) => !mistyped.includes(row)) }
}

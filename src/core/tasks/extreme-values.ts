import { valuesAt } from '../numeric/arrays'
import { quantilesOf } from '../numeric/statistics'
import type { NumberTarget } from './target'

const MOST_ROWS = 5
const LEAST_ROWS = 30
/** A long tail thins out by degrees. A slip of the decimal mark leaves a gap this many times the rest's reach. */
const LEAST_JUMP = 4

export interface ExtremeValues {
  column: string
  /** The farthest first. */
  rows: Int32Array
  values: number[]
  /** Of all the other rows. */
  range: [least: number, most: number]
}

/** The few values, if any, that lie far beyond all others and make up most of the column's variance. */
export function extremeValues(
  { name, values }: { name: string; values: Float64Array },
  among: Int32Array
): ExtremeValues | null {
  const rows = among.filter((row) => !Number.isNaN(values[row]))
  if (rows.length < LEAST_ROWS) return null
  const own = valuesAt(values, rows)
  const [median] = quantilesOf(own.slice(), [0.5])
  const distances = own.map((value) => Math.abs(value - median))
  const most = Math.min(MOST_ROWS, Math.floor(rows.length / LEAST_ROWS))
  const [reach] = quantilesOf(distances.slice(), [1 - (most + 1) / (rows.length - 1)])
  const farthest = [...rows.keys()]
    .filter((at) => distances[at] > reach)
    .sort((a, b) => distances[b] - distances[a])
  const next = (place: number): number => distances[farthest[place + 1]] ?? reach
  const count =
    1 +
    farthest
      .slice(0, most)
      .findLastIndex((at, place) => next(place) > 0 && distances[at] > LEAST_JUMP * next(place))
  if (count === 0) return null
  const limit = next(count - 1)
  const excess = distances.reduce((sum, distance) => sum + (distance > limit ? 1 : -1) * distance ** 2, 0)
  if (excess <= 0) return null
  const [least, greatest] = quantilesOf(
    own.filter((_, at) => distances[at] <= limit),
    [0, 1]
  )
  const extreme = farthest.slice(0, count)
  return {
    column: name,
    rows: Int32Array.from(extreme, (at) => rows[at]),
    values: extreme.map((at) => own[at]),
    range: [least, greatest]
  }
}

/** A long tail reaches far by degrees on a logarithmic scale. A mistyped value lies this many times as far out. */
const BEYOND_LONG_TAIL = 1.5

/** Those of `rows` whose value is extreme, and too far out even for a long tail. */
export function mistypedRows(numbers: Pick<NumberTarget, 'name' | 'values' | 'rows'>): Int32Array {
  const { values, rows } = numbers
  const found = extremeValues(numbers, rows)
  if (!found) return new Int32Array(0)
  const [least, most] = found.range
  if (least < 0) return found.rows
  const positive = valuesAt(values, rows).filter((value) => value > 0)
  const [median] = quantilesOf(positive, [0.5])
  const limit = median * (most / median) ** BEYOND_LONG_TAIL
  return found.rows.filter((row) => values[row] < least || values[row] > limit)
}

export function withoutMistypedRows(target: NumberTarget): NumberTarget {
  const mistyped = mistypedRows(target)
  return mistyped.length > 0
    ? { ...target, rows: target.rows.filter((row) => !mistyped.includes(row)) }
    : target
}

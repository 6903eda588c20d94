import { joined } from '../numeric/arrays'

export interface ClassPredictions {
  task: 'classify'
  classes: string[]
  labels: Int32Array
  /** Two classes: f(x), positive on the second class's side. */
  scores: Float64Array | null
  /** More classes, rows × classes: votes won, plus a fraction under ½ that grows with the summed score. */
  votes: Float64Array | null
  /** Rows × classes. */
  probabilities: Float64Array | null
}

export interface NumberPredictions {
  task: 'regress'
  /** In the target's own units. */
  values: Float64Array
  /** The ends of each row's range, and the share of the values that the ranges should hold. */
  low?: Float64Array | null
  high?: Float64Array | null
  promised?: number
}

export type Predictions = ClassPredictions | NumberPredictions

type Cells = Float64Array | Int32Array

/** Every array of any task's predictions holds so many cells for each row, and at least one holds one. */
function mapArrays<All extends Predictions>(
  all: All,
  map: (cells: Cells, width: number, key: string) => Cells | null
): All {
  const arrays = Object.entries(all).filter((entry): entry is [string, Cells] => ArrayBuffer.isView(entry[1]))
  const rows = Math.min(...arrays.map(([, cells]) => cells.length))
  return {
    ...all,
    ...Object.fromEntries(arrays.map(([key, cells]) => [key, map(cells, cells.length / (rows || 1), key)]))
  }
}

const sameType = (cells: Cells, length: number): Cells =>
  new (cells instanceof Int32Array ? Int32Array : Float64Array)(length)

/** The positions from `start` up to `end`, sharing the whole's memory. */
export function slicePredictions<All extends Predictions>(all: All, start: number, end: number): All {
  return mapArrays(all, (cells, width) => cells.subarray(start * width, end * width))
}

/** The predictions at these positions, in this order. */
export function takePredictions<All extends Predictions>(all: All, positions: Int32Array): All {
  return mapArrays(all, (cells, width) =>
    sameType(cells, positions.length * width).map(
      (_, cell) => cells[positions[Math.floor(cell / width)] * width + (cell % width)]
    )
  )
}

/** Puts parts, at least one and all over the same classes, end to end. An array that some part lacks is dropped. */
export function joinPredictions<All extends Predictions>(parts: All[]): All {
  if (parts.length === 1) return parts[0]
  return mapArrays(parts[0], (cells, _width, key) => {
    const arrays = parts.map((part) => part[key as keyof All] as Cells | null)
    if (!arrays.every((array) => array !== null)) return null
    return joined<Cells>(arrays, cells instanceof Int32Array ? Int32Array : Float64Array)
  })
}

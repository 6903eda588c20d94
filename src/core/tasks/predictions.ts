// The types of predictions, and functions that slice, select and join their rows.
import { concatenate } from '../numeric/arrays'

export interface ClassPredictions {
  task: 'classify'
  classes: string[]
  labels: Int32Array
  /** With two classes, each row has a score f(x), which is positive on the second class's side. */
  scores: Float64Array | null
  /** With three or more classes, rows × classes: the votes won, plus a fraction under ½ that breaks ties. */
  votes: Float64Array | null
  /** A matrix of rows × classes. */
  probabilities: Float64Array | null
  /** Each row's expected gain, if the model's stakes differ from row to row. It is NaN where an amount is missing. */
  gains?: Float64Array
}

export interface NumberPredictions {
  task: 'regress'
  /** The values are in the target's units. */
  values: Float64Array
  /**
   * The ends of each row's prediction interval. The intervals should contain the `promised` share of the true values.
   */
  low?: Float64Array | null
  high?: Float64Array | null
  promised?: number
}

export type Predictions = ClassPredictions | NumberPredictions

type Cells = Float64Array | Int32Array

/**
 * Returns a copy in which every typed-array field is replaced. It works on the predictions and test predictions of any
 * task. Each array must have a fixed number of cells for each row (its `width`), and at least one must have a width of
 * 1.
 */
function mapArrays<Kind extends Predictions>(
  predictions: Kind,
  replace: (cells: Cells, width: number, field: string) => Cells | null
): Kind {
  const arrays = Object.entries(predictions).filter((entry): entry is [string, Cells] =>
    ArrayBuffer.isView(entry[1])
  )
  const rowCount = Math.min(...arrays.map(([, cells]) => cells.length))
  const replaced = arrays.map(([field, cells]) => [
    field,
    replace(cells, cells.length / (rowCount || 1), field)
  ])
  return { ...predictions, ...Object.fromEntries(replaced) }
}

function constructorOf(cells: Cells): new (length: number) => Cells {
  return cells instanceof Int32Array ? Int32Array : Float64Array
}

/** Takes the positions from `start` up to `end`, without copying them. */
export function slicePredictions<Kind extends Predictions>(
  predictions: Kind,
  start: number,
  end: number
): Kind {
  return mapArrays(predictions, (cells, width) => cells.subarray(start * width, end * width))
}

/** Copies the predictions at these positions, in this order. */
export function takePredictions<Kind extends Predictions>(predictions: Kind, positions: Int32Array): Kind {
  return mapArrays(predictions, (cells, width) => {
    const ArrayType = constructorOf(cells)
    const taken = new ArrayType(positions.length * width)
    for (let at = 0; at < positions.length; at++) {
      for (let column = 0; column < width; column++)
        taken[at * width + column] = cells[positions[at] * width + column]
    }
    return taken
  })
}

/** Concatenates one or more parts, which must have the same classes. An array that is null in any part becomes null. */
export function joinPredictions<Kind extends Predictions>(parts: Kind[]): Kind {
  if (parts.length === 1) return parts[0]
  return mapArrays(parts[0], (cells, _width, field) => {
    const arrays = parts.map((part) => part[field as keyof Kind] as Cells | null)
    if (!arrays.every((array) => array !== null)) return null
    return concatenate<Cells>(arrays, constructorOf(cells))
  })
}

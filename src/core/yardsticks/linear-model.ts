// Logistic or ridge regression, from a heavy penalty on the weights to a light one.
import { encodeRows } from '../features/encode'
import { fitPreparation } from '../features/preparation'
import type { Transform } from '../features/transform'
import type { Matrix } from '../numeric/matrix'
import type { SparseColumns } from '../numeric/sparse'
import { columnsNamed } from '../table/table'
import { minimise } from './minimise'
import type { Learner, Path } from './learner'
import { constantOutputs, lossOf, outputCount } from './loss'

const PENALTIES = [25_000, 5000, 1000, 200, 40, 8, 1.6, 0.3, 0.06, 0.012]
/** The path is left once the test loss is above its least by this share. */
const OVERFITTED = 0.05

/** Every cell but the zeros, of which categories are full, and last a column of ones. */
function nonZeros({ rows, columns, values, sparse }: Matrix): SparseColumns {
  const [indexes, cells]: number[][] = [[], []]
  const starts = new Int32Array(rows + 1)
  const last = columns + (sparse?.columns ?? 0)
  const add = (index: number, value: number): unknown =>
    value !== 0 && indexes.push(index) && cells.push(value)
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) add(column, values[row * columns + column])
    if (sparse)
      for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++)
        add(columns + sparse.indexes[at], sparse.values[at])
    add(last, 1)
    starts[row + 1] = indexes.length
  }
  return { columns: last + 1, starts, indexes: Int32Array.from(indexes), values: Float32Array.from(cells) }
}

/** Adds the rows' product with the weights, columns × width, to the outputs, rows × width. `backwards` adds the transpose's product with the outputs to the weights. */
function multiply(
  { starts, indexes, values }: SparseColumns,
  width: number,
  weights: Float64Array,
  outputs: Float64Array,
  backwards = false
): Float64Array {
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let at = starts[row], own = row * width; at < starts[row + 1]; at++) {
      const value = values[at]
      const first = indexes[at] * width
      if (backwards)
        for (let output = 0; output < width; output++)
          weights[first + output] += value * outputs[own + output]
      else
        for (let output = 0; output < width; output++)
          outputs[own + output] += value * weights[first + output]
    }
  }
  return outputs
}

const regularised: Path = async ({ table, features, terms, train, test, answers }, work, visit) => {
  const columns = columnsNamed(table, features)
  const parts = columns.flatMap(({ name, type }): Transform[] =>
    (type === 'date'
      ? (['trend', 'weekday', 'month', 'hour'] as const)
      : type === 'number'
        ? (['value', 'gaps'] as const)
        : []
    ).map((kind) => ({ column: name, kind }))
  )
  const transforms = [...parts, ...terms]
  const preparation = fitPreparation(table, train, { features, transforms, scale: 'standard' })
  const [own, tested] = [train, test].map((rows) => nonZeros(encodeRows(preparation, table, rows)))
  const width = outputCount(answers)
  const [weights, outputs, slopes] = [own.columns, train.length, train.length].map(
    (length) => new Float64Array(length * width)
  )
  const penalised = weights.length - width
  weights.set(constantOutputs(answers), penalised)
  for (const [step, penalty] of PENALTIES.entries()) {
    const objective = (point: Float64Array, gradient: Float64Array): number => {
      let value = lossOf(answers, multiply(own, width, point, outputs.fill(0)), slopes)
      multiply(own, width, gradient.fill(0), slopes, true)
      for (let at = 0; at < penalised; at++) {
        value += (penalty * point[at] * point[at]) / 2
        gradient[at] += penalty * point[at]
      }
      return value
    }
    await minimise(objective, weights, work)
    if (!visit(multiply(tested, width, weights, new Float64Array(test.length * width)), step)) return
  }
}

/**
 * A flat loss is no reason to leave the path. A term's values are so small that a heavy penalty keeps all of a text's
 * weights near 0, and the loss only starts to fall several steps on.
 */
function mayImprove(losses: number[]): boolean {
  return losses[losses.length - 1] <= (1 + OVERFITTED) * Math.min(...losses)
}

export const linearModel: Learner = { paths: [regularised], mayImprove }

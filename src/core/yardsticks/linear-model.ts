// The linear yardstick: logistic or ridge regression, fitted for a decreasing series of L2 penalties.
import { encodeRows } from '../features/encode'
import { fitPreparation } from '../features/preparation'
import type { Transform, TransformKind } from '../features/transform'
import type { Matrix } from '../numeric/matrix'
import type { SparseColumns } from '../numeric/sparse'
import { columnsNamed, type ColumnType } from '../table/table'
import type { Examples, Learner, PathFitter } from './learner'
import { constantOutputs, outputCount, totalLoss } from './loss'
import { minimise } from './minimise'

const PENALTIES = [25_000, 5000, 1000, 200, 40, 8, 1.6, 0.3, 0.06, 0.012]
/** The path ends once the test loss exceeds its minimum by this share. */
const OVERFITTING_SHARE = 0.05

const transformsByType: Partial<Record<ColumnType, TransformKind[]>> = {
  date: ['trend', 'weekday', 'month', 'hour'],
  number: ['value', 'gaps']
}

/**
 * Converts to a sparse matrix, since encoded categories are mostly zeros. Adds a last column of ones for the
 * intercept.
 */
function toDesignMatrix({ rows, columns, values, sparse }: Matrix): SparseColumns {
  const starts = new Int32Array(rows + 1)
  const indexes: number[] = []
  const entries: number[] = []
  function add(index: number, value: number): void {
    if (value === 0) return
    indexes.push(index)
    entries.push(value)
  }
  const interceptColumn = columns + (sparse?.columns ?? 0)
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) add(column, values[row * columns + column])
    if (sparse) {
      for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++)
        add(columns + sparse.indexes[at], sparse.values[at])
    }
    add(interceptColumn, 1)
    starts[row + 1] = indexes.length
  }
  return {
    columns: interceptColumn + 1,
    starts,
    indexes: Int32Array.from(indexes),
    values: Float32Array.from(entries)
  }
}

function prepareDesigns(examples: Examples): { trainDesign: SparseColumns; testDesign: SparseColumns } {
  const { table, features, terms, train, test } = examples
  const valueTransforms = columnsNamed(table, features).flatMap(({ name, type }) => {
    const kinds = transformsByType[type] ?? []
    return kinds.map((kind) => ({ column: name, kind }) as Transform)
  })
  const transforms = [...valueTransforms, ...terms]
  const preparation = fitPreparation(table, train, { features, transforms, scale: 'standard' })
  return {
    trainDesign: toDesignMatrix(encodeRows(preparation, table, train)),
    testDesign: toDesignMatrix(encodeRows(preparation, table, test))
  }
}

/**
 * Sets outputs = X · weights, where X is rows × columns, the weights are columns × width, and the outputs are rows ×
 * width.
 */
function multiply(design: SparseColumns, width: number, weights: Float64Array, outputs: Float64Array): void {
  const { starts, indexes, values } = design
  outputs.fill(0)
  for (let row = 0; row + 1 < starts.length; row++) {
    const rowStart = row * width
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const value = values[at]
      const columnStart = indexes[at] * width
      for (let output = 0; output < width; output++)
        outputs[rowStart + output] += value * weights[columnStart + output]
    }
  }
}

/** Sets byColumn = Xᵀ · byRow, where `byRow` is rows × width and `byColumn` is columns × width. */
function multiplyTransposed(
  design: SparseColumns,
  width: number,
  byRow: Float64Array,
  byColumn: Float64Array
): void {
  const { starts, indexes, values } = design
  byColumn.fill(0)
  for (let row = 0; row + 1 < starts.length; row++) {
    const rowStart = row * width
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const value = values[at]
      const columnStart = indexes[at] * width
      for (let output = 0; output < width; output++)
        byColumn[columnStart + output] += value * byRow[rowStart + output]
    }
  }
}

/**
 * For each penalty λ, minimises loss(X · w) + ½ λ ‖w‖², starting from the previous solution. The intercepts are not
 * penalised.
 */
const fitPenaltyPath: PathFitter = async (examples, work, onStep) => {
  const { train, test, answers } = examples
  const { trainDesign, testDesign } = prepareDesigns(examples)
  const width = outputCount(answers)
  const weights = new Float64Array(trainDesign.columns * width)
  const trainOutputs = new Float64Array(train.length * width)
  const outputGradients = new Float64Array(train.length * width)
  const interceptStart = weights.length - width
  weights.set(constantOutputs(answers), interceptStart)

  for (const [step, penalty] of PENALTIES.entries()) {
    const objective = (point: Float64Array, gradient: Float64Array): number => {
      multiply(trainDesign, width, point, trainOutputs)
      let value = totalLoss(answers, trainOutputs, outputGradients)
      multiplyTransposed(trainDesign, width, outputGradients, gradient)
      for (let at = 0; at < interceptStart; at++) {
        value += (penalty * point[at] * point[at]) / 2
        gradient[at] += penalty * point[at]
      }
      return value
    }
    await minimise(objective, weights, work)
    const testOutputs = new Float64Array(test.length * width)
    multiply(testDesign, width, weights, testOutputs)
    const shouldContinue = onStep(testOutputs, step)
    if (!shouldContinue) return
  }
}

/**
 * Continues while the loss is flat, and stops only when it rises. Text features have small values, so a large penalty
 * keeps their weights near 0, and the loss only starts to fall after several steps.
 */
function mayImprove(losses: number[]): boolean {
  return losses[losses.length - 1] <= (1 + OVERFITTING_SHARE) * Math.min(...losses)
}

export const linearModel: Learner = { paths: [fitPenaltyPath], mayImprove }

// Gradient boosting with Newton steps (Friedman, 2001), on histogram trees.
import { tabulate } from '../numeric/arrays'
import { columnsNamed } from '../table/table'
import { binColumn, type BinnedColumn } from './binned'
import type { Examples, Learner, PathFitter } from './learner'
import { constantOutputs, outputCount, totalLoss } from './loss'
import { binBestTerms } from './term-columns'
import { TreeGrower } from './tree'

const LEARNING_RATE = 0.1
const MAX_ROUNDS = 500
/**
 * Boosting stops when the last `PATIENCE` rounds together have lowered the test loss by less than the share
 * `MIN_GAIN`.
 */
const PATIENCE = 20
const MIN_GAIN = 0.002
/** The minimum leaf size is the training row count divided by this, clamped to the two limits below. */
const LEAF_SIZE_DIVISOR = 60
const MIN_LEAF_ROWS = 3
const MAX_LEAF_ROWS = 20
/**
 * The leaf counts of the two tree sizes. Shallow trees suit noisy or nearly additive data, and deep trees suit other
 * data.
 */
const SHALLOW_LEAVES = 5
const DEEP_LEAVES = 31

function binFeatures(examples: Examples, minLeafRows: number): BinnedColumn[] {
  const { table, features, terms, train, test } = examples
  const texts = new Set(terms.map(({ column }) => column))
  return columnsNamed(table, features).flatMap((column) =>
    texts.has(column.name) ? binBestTerms(column.name, examples, minLeafRows) : binColumn(column, train, test)
  )
}

/**
 * Returns a fitter whose steps are boosting rounds. Each round grows one tree per output, on the current derivatives
 * of the loss.
 */
function createBoostingFitter(maxLeafCount: number): PathFitter {
  return async (examples, work, onStep) => {
    const { train, test, answers } = examples
    const proportionalRows = Math.round(train.length / LEAF_SIZE_DIVISOR)
    const minLeafRows = Math.min(MAX_LEAF_ROWS, Math.max(MIN_LEAF_ROWS, proportionalRows))
    const columns = binFeatures(examples, minLeafRows)
    const grower = new TreeGrower(columns, { maxLeafCount, minLeafRows })

    // All four arrays are rows × outputs.
    const width = outputCount(answers)
    const start = constantOutputs(answers)
    const trainOutputs = tabulate(train.length * width, (cell) => start[cell % width])
    const testOutputs = tabulate(test.length * width, (cell) => start[cell % width])
    const gradients = new Float64Array(trainOutputs.length)
    const hessians = new Float64Array(trainOutputs.length)
    const columnOf = (matrix: Float64Array, output: number): Float64Array =>
      width > 1 ? tabulate(train.length, (row) => matrix[row * width + output]) : matrix

    for (let round = 0; round <= MAX_ROUNDS; round++) {
      const shouldContinue = onStep(testOutputs, round)
      if (!shouldContinue || round === MAX_ROUNDS || columns.length === 0) return
      totalLoss(answers, trainOutputs, gradients, hessians)
      for (let output = 0; output < width; output++) {
        await work.checkpoint()
        const derivatives = { gradients: columnOf(gradients, output), hessians: columnOf(hessians, output) }
        grower.grow(derivatives, (newtonStep, trainRows, testRows) => {
          const step = LEARNING_RATE * newtonStep
          for (let at = 0; at < trainRows.length; at++) trainOutputs[trainRows[at] * width + output] += step
          for (let at = 0; at < testRows.length; at++) testOutputs[testRows[at] * width + output] += step
        })
      }
    }
  }
}

function mayImprove(losses: number[]): boolean {
  const round = losses.length - 1
  return round < PATIENCE || losses[round] < (1 - MIN_GAIN) * losses[round - PATIENCE]
}

export const boostedTrees: Learner = {
  paths: [createBoostingFitter(SHALLOW_LEAVES), createBoostingFitter(DEEP_LEAVES)],
  mayImprove
}

// Gradient boosting with Newton steps (Friedman, 2001), on histogram trees.
import { tabulate } from '../numeric/arrays'
import { allRows, columnsNamed } from '../table/table'
import { binColumn } from './binned'
import type { Learner, Path } from './learner'
import { constantOutputs, lossOf, outputCount } from './loss'
import { binTellingTerms } from './telling-terms'
import { TreeGrower } from './tree'

const RATE = 0.1
const MOST_ROUNDS = 500
/** Boosting ends when so many rounds together have lowered the test loss by less than this share. */
const PATIENCE = 20
const LEAST_GAIN = 0.002
const FEWEST_LEAF_ROWS = 3
const MOST_LEAF_ROWS = 20

function boosting(leaves: number): Path {
  return async (examples, work, visit) => {
    const { table, features, terms, train, test, answers } = examples
    const leastLeafRows = Math.min(MOST_LEAF_ROWS, Math.max(FEWEST_LEAF_ROWS, Math.round(train.length / 60)))
    const texts = new Set(terms.map(({ column }) => column))
    const columns = columnsNamed(table, features).flatMap((column) =>
      texts.has(column.name)
        ? binTellingTerms(column.name, examples, leastLeafRows)
        : binColumn(column, train, test)
    )
    const grower = new TreeGrower(columns, { leaves, leastLeafRows })
    const width = outputCount(answers)
    const start = constantOutputs(answers)
    const [own, tested] = [train, test].map(({ length }) =>
      tabulate(length * width, (cell) => start[cell % width])
    )
    const slopes = new Float64Array(own.length)
    const curvatures = new Float64Array(own.length)
    for (let round = 0; visit(tested, round) && round < MOST_ROUNDS && columns.length > 0; round++) {
      lossOf(answers, own, slopes, curvatures)
      for (let output = 0; output < width; output++) {
        await work.checkpoint()
        const [slope, curvature] = [slopes, curvatures].map((all) =>
          width > 1 ? tabulate(train.length, (row) => all[row * width + output]) : all
        )
        grower.grow(
          allRows(train.length),
          allRows(test.length),
          slope,
          curvature,
          (step, trainRows, testRows) => {
            for (let at = 0; at < trainRows.length; at++) own[trainRows[at] * width + output] += RATE * step
            for (let at = 0; at < testRows.length; at++) tested[testRows[at] * width + output] += RATE * step
          }
        )
      }
    }
  }
}

function mayImprove(losses: number[]): boolean {
  const round = losses.length - 1
  return round < PATIENCE || losses[round] < (1 - LEAST_GAIN) * losses[round - PATIENCE]
}

/** Shallow trees for noisy and nearly additive tables, and deep ones for the rest. */
export const boostedTrees: Learner = { paths: [boosting(5), boosting(31)], mayImprove }

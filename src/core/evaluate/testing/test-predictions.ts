import { expect } from 'vitest'
import { withNotes } from '#presentation/evaluation-notes'
import type { Dependence } from '../../numeric/intervals'
import { allRows } from '../../table/table'
import { usualGoal } from '../../tasks/tasks'
import type {
  TestPredictions,
  ClassTestPredictions,
  NumberTestPredictions
} from '../../tasks/test-predictions'
import { computeTestMetrics } from '../evaluation'

/** Two classes, "no" and "yes", decided by the sign of the score. */
export function twoClasses(actual: number[], scores: number[]): ClassTestPredictions {
  return {
    task: 'classify',
    classes: ['no', 'yes'],
    rows: allRows(actual.length),
    actual: Int32Array.from(actual),
    labels: Int32Array.from(scores, (score) => (score > 0 ? 1 : 0)),
    scores: Float64Array.from(scores),
    votes: null,
    probabilities: null
  }
}

/** `odds` is rows × classes. Each row's are made into probabilities, and the highest is its prediction. */
export function withOdds(classes: string[], actual: number[], odds: number[]): ClassTestPredictions {
  const byRow = actual.map((_, row) => odds.slice(row * classes.length, (row + 1) * classes.length))
  const probabilities = Float64Array.from(
    byRow.flatMap((rowOdds) => rowOdds.map((value) => value / rowOdds.reduce((a, b) => a + b)))
  )
  const labels = Int32Array.from(byRow, (rowOdds) => rowOdds.indexOf(Math.max(...rowOdds)))
  return { ...twoClasses(actual, []), classes, labels, scores: null, probabilities }
}

export function numberTestPredictions(actual: number[], values: number[]): NumberTestPredictions {
  return {
    task: 'regress',
    rows: allRows(actual.length),
    actual: Float64Array.from(actual),
    values: Float64Array.from(values)
  }
}

/** Matches a value whose numbers, at any depth, agree with these to nine decimals. */
export function closeToDeep(expected: unknown): any {
  if (typeof expected === 'number') return expect.closeTo(expected, 9)
  if (Array.isArray(expected)) return expected.map(closeToDeep)
  return Object.fromEntries(
    Object.entries(expected as object).map(([key, value]) => [key, closeToDeep(value)])
  )
}

export const evaluationOf = (tested: TestPredictions, dependence?: Dependence) =>
  withNotes(computeTestMetrics(tested, usualGoal(tested.task), dependence))

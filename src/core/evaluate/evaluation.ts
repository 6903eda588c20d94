import { type Dependence, independent } from '../numeric/intervals'
import type { FitWarning } from '../settings/settings'
import { isRegression, type SupervisedTask } from '../tasks/by-task'
import {
  type Goal,
  type MetricIntervals,
  metricIntervalsOf,
  type MetricValues,
  metricValuesOf
} from '../tasks/metrics'
import { type Coverage, coverageOf } from '../tasks/prediction-interval'
import type { Baseline } from '../tasks/task'
import { taskOf, usualGoal } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'

/** Plain JSON. A metric that is not defined on the rows is left out. docs/reference/json.md describes each field. */
export interface Evaluation extends MetricValues, Baseline {
  task: SupervisedTask
  /** The metric that the model is judged by. The task's usual one stands in where these rows do not define it. */
  goal: Goal
  rows: number
  intervals: MetricIntervals
  /** Regression, split by time: the metrics of answering with the target's previous value. */
  lastValue?: MetricValues
  /** Where the predictions have ranges. */
  coverage?: Coverage
  /** After tuning: "optimistic" if the search saw these rows, "nested" if each fold had a search of its own. */
  estimate: 'unseen' | 'nested' | 'optimistic'
  /** It is of the fit that came before a refit on all rows. */
  beforeRefit: boolean
  /** Cross-validation only. */
  folds?: (MetricValues & { fold: number; rows: number; trainingRows: number; converged: boolean })[]
  notes: FitWarning[]
}

export type Evaluations = Record<TestSet, Evaluation | null>

/** Which unseen rows a figure is from. */
export const testSets = ['holdout', 'crossValidation'] as const
export type TestSet = (typeof testSets)[number]

/** An evaluation before its notes are put into words. */
export type Measures = Omit<Evaluation, 'notes'>

/** Of at least one tested row. */
export function measure(
  tested: TestPredictions,
  wanted: Goal,
  dependence: Dependence = independent
): Measures {
  const values = metricValuesOf(tested)
  const intervals = metricIntervalsOf(tested, values, dependence)
  const goal = values[wanted] === undefined ? usualGoal(tested.task) : wanted
  const coverage = isRegression(tested) && coverageOf(tested, dependence)
  return {
    task: tested.task,
    goal,
    rows: tested.rows.length,
    ...values,
    estimate: 'unseen',
    beforeRefit: false,
    intervals,
    ...(coverage && { coverage }),
    ...taskOf(tested).baseline(tested, goal, intervals, dependence)
  }
}

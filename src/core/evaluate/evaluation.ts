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

/**
 * A model's metrics on some tested rows, as plain JSON. A metric that is not defined on the rows is left out.
 * docs/reference/json.md describes each field.
 */
export interface Evaluation extends MetricValues, Baseline {
  task: SupervisedTask
  /** The model is judged by this metric. The task's usual one stands in where these rows do not define it. */
  goal: Goal
  rows: number
  intervals: MetricIntervals
  /** A regression that is split by time also has the metrics of answering with the target's previous value. */
  lastValue?: MetricValues
  /** This says how often the prediction intervals hold the true value, if the model gives any. */
  coverage?: Coverage
  /** After tuning, this is "optimistic" if the search saw these rows, and "nested" if each fold had a search of its own. */
  estimate: 'unseen' | 'nested' | 'optimistic'
  /** This is true if the metrics are of the fit that came before a refit on all rows. */
  beforeRefit: boolean
  /** Cross-validation also has the metrics of each fold. */
  folds?: (MetricValues & { fold: number; rows: number; trainingRows: number; converged: boolean })[]
  notes: FitWarning[]
}

export type Evaluations = Record<TestSet, Evaluation | null>

export const noEvaluations: Evaluations = { holdout: null, crossValidation: null }

/** These are the two sets of unseen rows that a model can be tested on. */
export const testSets = ['holdout', 'crossValidation'] as const
export type TestSet = (typeof testSets)[number]

/** An evaluation before its notes are put into words. */
export type TestMetrics = Omit<Evaluation, 'notes'>

/** Computes every metric, with its 95% interval and its baseline. There must be at least one tested row. */
export function computeTestMetrics(
  tested: TestPredictions,
  wantedGoal: Goal,
  dependence: Dependence = independent
): TestMetrics {
  const values = metricValuesOf(tested)
  const intervals = metricIntervalsOf(tested, values, dependence)
  const goal = values[wantedGoal] === undefined ? usualGoal(tested.task) : wantedGoal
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

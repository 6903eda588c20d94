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
  /** The metric that the model is judged by. Falls back to the task's default if it is undefined on these rows. */
  goal: Goal
  rows: number
  intervals: MetricIntervals
  /** For a regression split by time, the metrics of a baseline that predicts the target's previous value. */
  lastValue?: MetricValues
  /** How often the prediction intervals contain the true value, if the model has intervals. */
  coverage?: Coverage
  /**
   * "unseen" if tuning did not use these rows, "optimistic" if it did, and "nested" if each fold was tuned separately.
   */
  estimate: 'unseen' | 'nested' | 'optimistic'
  /** True if the model was later refitted on all rows. The metrics then describe the fit before that. */
  beforeRefit: boolean
  /** The metrics of each fold. Set only for cross-validation. */
  folds?: (MetricValues & { fold: number; rows: number; trainingRows: number; converged: boolean })[]
  notes: FitWarning[]
}

export type Evaluations = Record<TestSet, Evaluation | null>

export const noEvaluations: Evaluations = { holdout: null, crossValidation: null }

/** The two sets of unseen rows that a model can be tested on. */
export const testSets = ['holdout', 'crossValidation'] as const
export type TestSet = (typeof testSets)[number]

/** An evaluation without its warning messages. */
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

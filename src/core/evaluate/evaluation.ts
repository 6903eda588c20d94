import { type Dependence, independent } from '../numeric/intervals'
import type { FitWarning } from '../settings/settings'
import type { TaskName } from '../tasks/by-task'
import { type MetricValues, metricValuesOf } from '../tasks/metrics'
import type { Baseline } from '../tasks/task'
import { taskOf } from '../tasks/tasks'
import type { Tested } from '../tasks/tested'

/** Plain JSON. A metric that is not defined on the rows is left out. docs/scores.md describes each field. */
export interface Evaluation extends MetricValues, Baseline {
  task: TaskName
  rows: number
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
export function measure(tested: Tested, dependence: Dependence = independent): Measures {
  const values = metricValuesOf(tested)
  return {
    task: tested.task,
    rows: tested.rows.length,
    ...values,
    estimate: 'unseen',
    beforeRefit: false,
    ...taskOf(tested).baseline(tested, values, dependence)
  }
}

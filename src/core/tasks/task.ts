// What a task must provide. tasks.ts lists the tasks.
import type { Response, Scaling } from '../features/feature-kind'
import type { Transform } from '../features/transform'
import type { Dependence, Interval } from '../numeric/intervals'
import type { Formulation } from '../svm/engine'
import type { Column } from '../table/table'
import type { ForTask, SupervisedTask, TaskName } from './by-task'
import type { ClassCounts } from './confusion'
import type { Decision } from './decision'
import type { DecisionRule, FittedTarget } from './fitted-target'
import type { Goal, MetricIntervals, MetricValues } from './metrics'
import type { Predictions } from './predictions'
import type { Target } from './target'
import type { TestPredictions } from './test-predictions'

/** The settings that a task reads. */
export interface TaskSettings {
  positive: string | null
  epsilon: number
  nu: number | null
  floor: 'none' | 'zero'
  classWeights: 'equal' | 'balanced' | { name: string; weight: number }[]
  probability: boolean
  labelBy: 'weighted' | 'likeliest'
  threshold: number | null
  scale: Scaling
  transforms: Transform[]
}

/** How a model compares with giving every row the same answer. docs/reference/json.md describes each field. */
export interface Baseline {
  /** These are the best metrics that one answer for every row can reach on these rows. */
  baseline: MetricValues
  /** That answer is a class, the mean or the median, whichever does best in the goal. */
  baselinePrediction: string | number
  /** The model is better in the goal, by more than chance can explain. */
  beatsBaseline: boolean
  /** The classes are in the target's order. A regression has none. */
  classes: (ClassCounts & { name: string; recallInterval: Interval })[]
  /** This counts rows by `[actual][predicted]` class. It is empty for a regression. */
  confusion: number[][]
}

export interface OutputSettings {
  classScores: boolean
}

/** A column that predicting adds to a table. */
export interface OutputColumn {
  name: string
  role: 'prediction' | 'score' | 'probability' | 'range'
  numeric: boolean
  value(row: number): string | number
}

/** The steps from the target's column to the predictions. Every task has them. */
export interface Learner<Name extends TaskName> {
  /** Reads the target from its column. `rows` are those that have a value. */
  readTarget(column: Column, rows: Int32Array, positive: TaskSettings['positive']): ForTask<Target, Name>
  canTrainOn(target: ForTask<Target, Name>, rows: Int32Array): boolean
  /** Fits the target on these rows, and states the problem for the solver. */
  formulate(
    target: ForTask<Target, Name>,
    rows: Int32Array,
    settings: TaskSettings
  ): { fittedTarget: ForTask<FittedTarget, Name>; formulation: Formulation }
  /** Returns the target of these rows as numbers, which the "means" transform averages by level. */
  responses(
    target: ForTask<Target, Name>,
    rows: Int32Array,
    fittedTarget: ForTask<FittedTarget, Name>
  ): Response[]
  /** If true, a column that never varied in training makes any row with another value unusual. */
  marksDepartures: boolean
  /** States how the machines' scores become predictions. */
  decision(fittedTarget: ForTask<FittedTarget, Name>, rule: DecisionRule): Decision
  /** This is the goal where nothing speaks for another. It is defined on any rows. */
  usualGoal: Goal
}

/** A task that has a target also has the steps from the predictions to their evaluation. */
export interface Task<Name extends SupervisedTask> extends Learner<Name> {
  outputs(predictions: ForTask<Predictions, Name>, settings: OutputSettings): OutputColumn[]
  /** Puts the true values beside the predictions for `rows`. */
  test(
    target: ForTask<Target, Name>,
    rows: Int32Array,
    predictions: ForTask<Predictions, Name>
  ): ForTask<TestPredictions, Name>
  /** Returns each row's loss. */
  losses(tested: ForTask<TestPredictions, Name>): Float64Array
  baseline(
    tested: ForTask<TestPredictions, Name>,
    goal: Goal,
    intervals: MetricIntervals,
    dependence: Dependence
  ): Baseline
}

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
  /** The best value of each metric that a constant prediction can reach on these rows. */
  baseline: MetricValues
  /** The constant prediction that is best for the goal metric: a class, the mean or the median. */
  baselinePrediction: string | number
  /** True if the model is significantly better than the constant in the goal metric. */
  beatsBaseline: boolean
  /** The classes are in the target's order. A regression has none. */
  classes: (ClassCounts & { name: string; recallInterval: Interval })[]
  /** Row counts by `[actual][predicted]` class. Empty for a regression. */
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
  /** Reads the target from its column. `rows` lists the rows in which it is not missing. */
  readTarget(column: Column, rows: Int32Array, positive: TaskSettings['positive']): ForTask<Target, Name>
  canTrainOn(target: ForTask<Target, Name>, rows: Int32Array): boolean
  /** Learns the target's classes or scaling from these rows, and builds the problem for the solver. */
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
  /** Builds the rule that turns the machines' scores into predictions. */
  decision(fittedTarget: ForTask<FittedTarget, Name>, rule: DecisionRule): Decision
  /** The default goal metric, which is defined on any set of rows. */
  usualGoal: Goal
}

/** A task that has a target also has the steps from the predictions to their evaluation. */
export interface Task<Name extends SupervisedTask> extends Learner<Name> {
  outputs(predictions: ForTask<Predictions, Name>, settings: OutputSettings): OutputColumn[]
  /** Pairs the predictions for `rows` with their true values. */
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

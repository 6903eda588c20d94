import type { Scaling } from '../features/feature-kind'
import type { Transform } from '../features/transform'
import type { Dependence, Interval } from '../numeric/intervals'
import type { Matrix } from '../numeric/matrix'
import type { Formulation } from '../svm/engine'
import type { Column } from '../table/table'
import type { SupervisedTask, TaskName } from './by-task'
import type { ClassCounts } from './confusion'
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
  threshold: number | null
  scale: Scaling
  transforms: Transform[]
}

/** How a model's metrics stand beside chance. docs/reference/json.md describes each field. */
export interface Baseline {
  /** The best that one answer for every row can do on these rows. */
  baseline: MetricValues
  /** The commonest class, or the mean. */
  baselinePrediction: string | number
  /** In the goal, by more than chance can explain. */
  beatsBaseline: boolean
  /** In the target's order. Empty without classes, as is `confusion`, which is `[actual][predicted]`. */
  classes: (ClassCounts & { name: string; recallInterval: Interval })[]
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

/** What differs between kinds of target, from the column to the predictions, which are those of the task `Gives`. */
export interface Learner<Name extends TaskName, Gives extends SupervisedTask, Own = { task: Name }> {
  /** `rows` are those that have a value. */
  readTarget(column: Column, rows: Int32Array, positive: TaskSettings['positive']): Target & Own
  canTrainOn(target: Target & Own, rows: Int32Array): boolean
  /** What is learnt of the target from these rows, and what the solver is to do. */
  formulate(
    target: Target & Own,
    rows: Int32Array,
    settings: TaskSettings
  ): { fittedTarget: FittedTarget & Own; formulation: Formulation }
  /** The decision rule: from the machines' scores, rows × machines, to predictions. */
  predict(
    fittedTarget: FittedTarget & Own,
    rule: DecisionRule,
    scores: Float64Array,
    matrix?: Matrix
  ): Predictions & { task: Gives }
  /** The goal where nothing speaks for another. It is defined on any rows. */
  usualGoal: Goal
}

/** And what differs from the predictions to their judgement. */
export interface Task<Name extends SupervisedTask, Own = { task: Name }> extends Learner<Name, Name> {
  outputs(predictions: Predictions & Own, wanted: OutputSettings): OutputColumn[]
  test(target: Target & Own, rows: Int32Array, predictions: Predictions & Own): TestPredictions & Own
  /** Each row's loss. */
  losses(tested: TestPredictions & Own): Float64Array
  baseline(
    tested: TestPredictions & Own,
    goal: Goal,
    intervals: MetricIntervals,
    dependence: Dependence
  ): Baseline
}

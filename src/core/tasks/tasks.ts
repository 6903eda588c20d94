// The table of tasks, and the functions that choose from it.
import { MarginError } from '../errors'
import { valuesAt } from '../numeric/arrays'
import type { Matrix } from '../numeric/matrix'
import { type Column, columnNamed, hasLevels, MISSING, type Table } from '../table/table'
import { isRegression, type SupervisedTask, type TaskName } from './by-task'
import { classification } from './classification'
import { applyDecision, type Decision } from './decision'
import { withoutMistypedRows } from './extreme-values'
import type { DecisionRule } from './fitted-target'
import type { Goal } from './metrics'
import { outliers, outlierTarget } from './outliers'
import type { Predictions } from './predictions'
import { regression } from './regression'
import { readWeights } from './row-weights'
import { refuseWithoutTarget, type Target } from './target'
import type { Learner, OutputColumn, OutputSettings, Task } from './task'
import type { TestPredictions } from './test-predictions'

const tasks: { [Name in SupervisedTask]: Task<Name> } = { classify: classification, regress: regression }
const learners: { [Name in TaskName]: Learner<Name> } = { ...tasks, outliers }

/**
 * Returns the implementation of a value's task. Pass its methods only values of that task: the compiler cannot check
 * this.
 */
export function taskOf({ task }: { task: SupervisedTask }): Task<SupervisedTask> {
  return tasks[task] as Task<SupervisedTask>
}

/** Like `taskOf`, but includes outlier detection, and so returns only the `Learner` methods. */
export function learnerOf({ task }: { task: TaskName }): Learner<TaskName> {
  return learners[task] as Learner<TaskName>
}

const MAX_NUMBERED_CLASSES = 10

/**
 * Returns the default task for a column: classification for text or a few distinct whole numbers, otherwise regression.
 */
export function naturalTask(column: Column): TaskName {
  if (hasLevels(column)) return 'classify'
  const seen = new Set<number>()
  for (const value of column.values) {
    if (Number.isNaN(value)) continue
    seen.add(value)
    if (!Number.isInteger(value) || seen.size > MAX_NUMBERED_CLASSES) return 'regress'
  }
  return 'classify'
}

function rowsWithValue(column: Column): Int32Array {
  const cells = hasLevels(column) ? column.codes : column.values
  const missing = hasLevels(column) ? MISSING : NaN
  const rows = new Int32Array(cells.length)
  let count = 0
  for (let row = 0; row < cells.length; row++) if (!Object.is(cells[row], missing)) rows[count++] = row
  return rows.slice(0, count)
}

interface TargetChoice {
  /** For outliers, this names the column of known cases, or is empty. */
  target: string
  task: TaskName | null
  positive: string | null
  weightBy?: string | null
  extremes?: 'keep' | 'omit'
}

function readTargetColumn(table: Table, choice: TargetChoice): Target {
  if (choice.task === 'outliers' && choice.target === '') return outlierTarget(table.rowCount, null)
  const column = columnNamed(table, choice.target)
  const targetError = (cause: string): MarginError =>
    new MarginError('bad-target', `“${column.name}” ${cause}`)
  if (column.type === 'date')
    throw targetError('holds dates. Choose a column of classes or numbers to predict.')
  const rows = rowsWithValue(column)
  if (rows.length === 0) throw targetError('is empty in every row. Choose another target.')
  const target = learners[choice.task ?? naturalTask(column)].readTarget(column, rows, choice.positive)
  const chosenRows = new Set(column.corrected?.filter((cell) => cell.isChosenByModel).map(({ row }) => row))
  return chosenRows.size > 0 ? { ...target, chosenRows } : target
}

export function readTarget(table: Table, choice: TargetChoice): Target {
  let target = readTargetColumn(table, choice)
  if (choice.extremes === 'omit' && isRegression(target)) target = withoutMistypedRows(target)
  return choice.weightBy ? { ...target, weights: readWeights(table, choice.weightBy, target) } : target
}

/** Builds the expressions of a model's decision rule. */
export function decisionOf(rule: DecisionRule): Decision {
  return learnerOf(rule.fittedTarget).decision(rule.fittedTarget, rule)
}

/** Turns the machines' scores, rows × machines, into predictions. Prediction intervals need the prepared rows too. */
export function predictFromScores(rule: DecisionRule, scores: Float64Array, prepared?: Matrix): Predictions {
  return applyDecision(decisionOf(rule), scores, prepared)
}

export function outputsOf(predictions: Predictions, settings: OutputSettings): OutputColumn[] {
  return taskOf(predictions).outputs(predictions, settings)
}

/** Pairs the predictions for `rows` with their true values. The model may know only some of the target's classes. */
export function testPredictionsOf(
  target: Target,
  rows: Int32Array,
  predictions: Predictions
): TestPredictions {
  if (target.task === 'outliers') return refuseWithoutTarget()
  const tested = taskOf(target).test(target, rows, predictions)
  return target.weights ? { ...tested, weights: valuesAt(target.weights, rows) } : tested
}

export function lossesOf(tested: TestPredictions): Float64Array {
  return taskOf(tested).losses(tested)
}

export function usualGoal(task: TaskName): Goal {
  return learners[task].usualGoal
}

export function canTrainOn(target: Target, rows: Int32Array): boolean {
  return learnerOf(target).canTrainOn(target, rows)
}

import { MarginError } from '../errors'
import { valuesAt } from '../numeric/arrays'
import type { Matrix } from '../numeric/matrix'
import { type Column, columnNamed, MISSING, hasLevels, type Table } from '../table/table'
import type { SupervisedTask, TaskName } from './by-task'
import { classification } from './classification'
import { withoutMistypedRows } from './extreme-values'
import type { DecisionRule } from './fitted-target'
import type { Goal } from './metrics'
import { outliers, outlierTarget } from './outliers'
import type { Predictions } from './predictions'
import { regression } from './regression'
import { readWeights } from './row-weights'
import { noTarget, type Target } from './target'
import type { Learner, OutputColumn, OutputSettings, Task } from './task'
import type { TestPredictions } from './test-predictions'

const tasks: { [Name in SupervisedTask]: Task<Name> } = { classify: classification, regress: regression }
const learners = { ...tasks, outliers } satisfies Record<TaskName, unknown>

/** Its methods are to be given only values of the same task. */
export function taskOf({ task }: { task: SupervisedTask }): Task<SupervisedTask> {
  return tasks[task] as Task<SupervisedTask>
}

/** Likewise. */
export function learnerOf({ task }: { task: TaskName }): Learner<TaskName, SupervisedTask> {
  return learners[task] as Learner<TaskName, SupervisedTask>
}

const MOST_NUMBERED_CLASSES = 10

/** Text, or whole numbers with few values, means classes. */
export function naturalTask(column: Column): TaskName {
  if (hasLevels(column)) return 'classify'
  const seen = new Set<number>()
  for (const value of column.values) {
    if (Number.isNaN(value)) continue
    if (!Number.isInteger(value) || seen.add(value).size > MOST_NUMBERED_CLASSES) return 'regress'
  }
  return 'classify'
}

function rowsWithValue(column: Column): Int32Array {
  const cells = hasLevels(column) ? column.codes : column.values
  const gap = hasLevels(column) ? MISSING : NaN
  const rows = new Int32Array(cells.length)
  let count = 0
  for (let row = 0; row < cells.length; row++) if (!Object.is(cells[row], gap)) rows[count++] = row
  return rows.slice(0, count)
}

interface TargetChoice {
  /** For outliers, the column of known cases, or empty. */
  target: string
  task: TaskName | null
  positive: string | null
  weightBy?: string | null
  extremes?: 'keep' | 'omit'
}

function targetIn(table: Table, choice: TargetChoice): Target {
  if (choice.task === 'outliers' && choice.target === '') return outlierTarget(table.rowCount, null)
  const column = columnNamed(table, choice.target)
  const refuse = (cause: string): MarginError => new MarginError('bad-target', `“${column.name}” ${cause}`)
  if (column.type === 'date') throw refuse('holds dates. Choose a column of classes or numbers to predict.')
  const rows = rowsWithValue(column)
  if (rows.length === 0) throw refuse('is empty in every row. Choose another target.')
  return learners[choice.task ?? naturalTask(column)].readTarget(column, rows, choice.positive)
}

export function readTarget(table: Table, choice: TargetChoice): Target {
  const whole = targetIn(table, choice)
  const target = choice.extremes === 'omit' && whole.task === 'regress' ? withoutMistypedRows(whole) : whole
  return choice.weightBy ? { ...target, weights: readWeights(table, choice.weightBy, target) } : target
}

/** Turns the machines' scores, rows × machines, into predictions. Ranges take the prepared rows too. */
export function interpret(rule: DecisionRule, scores: Float64Array, matrix?: Matrix): Predictions {
  return learnerOf(rule.fittedTarget).predict(rule.fittedTarget, rule, scores, matrix)
}

export function outputsOf(predictions: Predictions, wanted: OutputSettings): OutputColumn[] {
  return taskOf(predictions).outputs(predictions, wanted)
}

/** `predictions` are for `rows`, from a model that may know only some of the target's classes. */
export function testPredictionsOf(
  target: Target,
  rows: Int32Array,
  predictions: Predictions
): TestPredictions {
  if (target.task === 'outliers') return noTarget()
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

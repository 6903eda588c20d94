// The Compare tab's table of models, as rows for export.
import { comparisonKey } from '#core/evaluate/comparability'
import type { Evaluation, Evaluations, TestSet } from '#core/evaluate/evaluation'
import type { ModelFacts } from '#core/pipeline/facts'
import type { Cell } from '#core/table/table'
import { metricNames } from '#core/tasks/metrics'
import { usualGoal } from '#core/tasks/tasks'
import { describeSplit, describeTarget } from './comparison'
import { settingColumns, snakeCase } from './setting-columns'

export interface EvaluatedModel extends ModelFacts {
  name: string
  notes: string
  scores: Evaluations
}

type Column = [heading: string, cellOf: (model: EvaluatedModel) => Cell | undefined]

const prefixes: Record<TestSet, string> = { holdout: 'holdout', crossValidation: 'cv' }

function evaluationColumn(
  testSet: TestSet,
  name: string,
  cellOf: (evaluation: Evaluation) => Cell | undefined
): Column {
  return [`${prefixes[testSet]}_${name}`, ({ scores }) => scores[testSet] && cellOf(scores[testSet])]
}

/** The interval and baseline columns use the task's default metric, regardless of the model's goal. */
function metricColumns(testSet: TestSet): Column[] {
  return [
    evaluationColumn(testSet, 'rows', ({ rows }) => rows),
    ...metricNames.map((name) =>
      evaluationColumn(testSet, snakeCase(name), (evaluation) => evaluation[name])
    ),
    evaluationColumn(testSet, 'low', ({ intervals, task }) => intervals[usualGoal(task)]?.[0]),
    evaluationColumn(testSet, 'high', ({ intervals, task }) => intervals[usualGoal(task)]?.[1]),
    evaluationColumn(testSet, 'baseline', ({ baseline, task }) => baseline[usualGoal(task)]),
    evaluationColumn(testSet, 'estimate', ({ estimate }) => estimate),
    evaluationColumn(testSet, 'notes', ({ notes }) => notes.map(({ message }) => message).join(' '))
  ]
}

function goalColumns(testSet: TestSet): Column[] {
  return [
    evaluationColumn(testSet, 'goal_low', ({ intervals, goal }) => intervals[goal]?.[0]),
    evaluationColumn(testSet, 'goal_high', ({ intervals, goal }) => intervals[goal]?.[1])
  ]
}

/** Makes the Compare table for export, with the headings first. It has the same columns for any models. */
export function modelsTable(models: EvaluatedModel[]): Cell[][] {
  const groups = [...new Set(models.map(comparisonKey))]
  const columns: Column[] = [
    ['name', ({ name }) => name],
    ['notes', ({ notes }) => notes],
    ['comparable_group', (model) => groups.indexOf(comparisonKey(model)) + 1],
    ['target', describeTarget],
    ['split', describeSplit],
    // The goal has a column of its own beside its scores, which also names a goal that was left to Margin.
    ...settingColumns
      .filter(({ name }) => name !== 'goal')
      .map((setting): Column => [setting.name, setting.detail ?? setting.cellFor]),
    ['verdict', ({ status }) => status.verdict],
    ['training_rows', ({ trainingRows }) => trainingRows],
    ['support_vectors', ({ supportVectors }) => supportVectors],
    ['fit_seconds', ({ fitSeconds }) => fitSeconds],
    ...metricColumns('holdout'),
    ...metricColumns('crossValidation'),
    ['goal', ({ scores }) => snakeCase((scores.holdout ?? scores.crossValidation)?.goal ?? '')],
    ...goalColumns('holdout'),
    ...goalColumns('crossValidation')
  ]
  return [
    columns.map(([heading]) => heading),
    ...models.map((model) => columns.map(([, cellOf]) => cellOf(model) ?? null))
  ]
}

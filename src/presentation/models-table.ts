import { comparisonKey } from '#core/evaluate/comparability'
import type { Evaluation, Evaluations } from '#core/evaluate/evaluation'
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

type Column = [heading: string, of: (model: EvaluatedModel) => Cell | undefined]

function metricColumns(prefix: string, testSet: keyof Evaluations): Column[] {
  const column = (name: string, of: (scores: Evaluation) => Cell | undefined): Column => [
    `${prefix}_${name}`,
    ({ scores }) => scores[testSet] && of(scores[testSet])
  ]
  return [
    column('rows', ({ rows }) => rows),
    ...metricNames.map((name) => column(snakeCase(name), (scores) => scores[name])),
    column('low', ({ intervals, task }) => intervals[usualGoal(task)]?.[0]),
    column('high', ({ intervals, task }) => intervals[usualGoal(task)]?.[1]),
    column('baseline', ({ baseline, task }) => baseline[usualGoal(task)]),
    column('estimate', ({ estimate }) => estimate),
    column('notes', ({ notes }) => notes.map(({ message }) => message).join(' '))
  ]
}

function goalColumns(prefix: string, testSet: keyof Evaluations): Column[] {
  return ['low', 'high'].map((name, end) => [
    `${prefix}_goal_${name}`,
    ({ scores }) => scores[testSet]?.intervals[scores[testSet].goal]?.[end]
  ])
}

/** The Compare table for export, headings first. It has the same columns for any models. */
export function modelsTable(models: EvaluatedModel[]): Cell[][] {
  const groups = [...new Set(models.map(comparisonKey))]
  const columns: Column[] = [
    ['name', ({ name }) => name],
    ['notes', ({ notes }) => notes],
    ['comparable_group', (model) => groups.indexOf(comparisonKey(model)) + 1],
    ['target', describeTarget],
    ['split', describeSplit],
    ...settingColumns.map(({ name, of, detail }): Column => [name, detail ?? of]),
    ['verdict', ({ status }) => status.verdict],
    ['training_rows', ({ trainingRows }) => trainingRows],
    ['support_vectors', ({ supportVectors }) => supportVectors],
    ['fit_seconds', ({ fitSeconds }) => fitSeconds],
    ...metricColumns('holdout', 'holdout'),
    ...metricColumns('cv', 'crossValidation'),
    ['goal', ({ scores }) => snakeCase((scores.holdout ?? scores.crossValidation)?.goal ?? '')],
    ...goalColumns('holdout', 'holdout'),
    ...goalColumns('cv', 'crossValidation')
  ]
  return [
    columns.map(([heading]) => heading),
    ...models.map((model) => columns.map(([, of]) => of(model) ?? null))
  ]
}

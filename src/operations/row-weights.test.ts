import { expect, test } from 'vitest'
import { predictRows } from '#core/pipeline/predict'
import { evaluateModel, fit, noisyTable, settingsFor, tableOf } from '#core/pipeline/testing/tables'
import { defaultSearchOptions } from '#core/search/options'
import { tune } from '#core/search/tune'
import { localEngine } from '#core/svm/parallel/local-engine'
import { allRows, type LevelColumn, type Table } from '#core/table/table'
import type { ClassPredictions } from '#core/tasks/predictions'
import { unattended } from '#core/work'
import { completeSettings } from './complete-settings'

const plain = noisyTable(600, 0.3)
const withWeights = (weightOf: (row: number) => number, table = plain): Table => ({
  ...table,
  columns: [
    ...table.columns,
    { name: 'w', type: 'number', values: Float64Array.from(allRows(table.rowCount), weightOf) }
  ]
})
const weighted = { features: ['a', 'b'], weightBy: 'w' }
const predict = async (table: Table, given = {}) =>
  (await predictRows(
    await fit(table, 'y', { ...weighted, ...given }),
    table,
    allRows(table.rowCount),
    unattended
  )) as ClassPredictions

test('only the weights’ proportions matter, and their column is no feature', async () => {
  expect((await predict(withWeights(() => 7))).scores).toEqual(
    (await predict(plain, { weightBy: null })).scores
  )
  const table = withWeights(() => 1)
  expect(
    (await completeSettings(table, { target: 'y', weightBy: 'w' }, unattended)).settings.features
  ).toEqual(['a', 'b'])
  await expect(fit(table, 'y', { weightBy: 'w' })).rejects.toThrow(
    '“w” weights the rows, so it cannot be a feature too.'
  )
})

test('scores and probabilities count each row by its weight', async () => {
  const table = withWeights((row) => (row % 2 ? 4 : 1))
  const model = await fit(table, 'y', { ...weighted, holdout: 0.5, folds: 3 })
  const { labels } = (await predictRows(model, table, model.data.holdoutRows, unattended)) as ClassPredictions
  const right = model.data.holdoutRows.reduce(
    (sum, row, at) => sum + (labels[at] === row % 2 ? (row % 2 ? 4 : 1) : 0),
    0
  )
  const { scores } = await evaluateModel(table, model)
  expect(scores.holdout?.accuracy).toBeCloseTo(right / 750, 12)
  expect(scores.crossValidation?.baseline.accuracy).toBeCloseTo(0.8, 12)

  const { probabilities } = await predict(table, { probability: true })
  const mean =
    allRows(600).reduce((sum, row) => sum + probabilities![2 * row + 1] * (row % 2 ? 4 : 1), 0) / 1500
  expect(mean).toBeCloseTo(0.8, 1)
})

test('a class whose rows all weigh nothing is not learnt', async () => {
  const table = withWeights(
    (row) => (row % 3 > 0 ? 1 : 0),
    tableOf({ a: [...allRows(30)], b: [...allRows(30)], y: [...allRows(30)].map((row) => 'pqr'[row % 3]) })
  )
  expect((await predict(table)).classes).toEqual((table.columns[2] as LevelColumn).levels.slice(1))
})

test.each([
  [(row: number) => (row === 4 ? NaN : 1), '“w” has 1 missing value, in row 5.'],
  [(row: number) => (row > 6 && row < 9 ? -1 : 1), '“w” has 2 negative weights, the first in row 8.'],
  [() => 0, 'Every training row has a weight of 0'],
  [(row: number) => row % 2, 'rows that have any weight hold only one class']
])('bad weights are refused: %#', (weightOf, message) =>
  expect(predict(withWeights(weightOf))).rejects.toThrow(message)
)

test('tuning searches ν where it stands for C, and never past what the classes allow', async () => {
  const table = noisyTable(200, 0.8, (row) => row % 10 === 0)
  const { results, best } = await tune(
    table,
    settingsFor(table, 'y', { nu: 0.1, holdout: 0.2 }),
    defaultSearchOptions,
    { engine: localEngine, work: unattended }
  )
  const opening = results.filter(({ origin }) => origin === 'grid').map(({ candidate }) => candidate.nu)
  expect(new Set(opening)).toEqual(new Set([0.003, 0.01, 0.03, 0.1]))
  expect(best.flaw).toBeNull()
  expect((await fit(table, 'y', best.candidate)).svm.machines[0].equivalent).toBeDefined()
})

import { describe, expect, test } from 'vitest'
import type { MarginError } from '../errors'
import { allRows } from '../table/table'
import { unattended } from '../work'
import { linearWeights } from '../explain/linear-weights'
import { tableRowOfVector } from './model'
import { predictRows } from './predict'
import type { FitSettings } from '../settings/settings'
import { fit, noisyTable, sampleTable, tableOf } from './testing/tables'

test.each<Partial<FitSettings>>([
  { cost: 1000, solver: 'dual' },
  { cost: 1000, solver: 'primal' },
  { cost: 'hard' }
])('the worked example, with %o', async (given) => {
  const model = await fit(sampleTable('iris-sepals'), 'kind', {
    kernel: 'linear',
    scale: 'none',
    positive: 'other',
    ...given
  })
  const [{ weights, bias, certificate, vectors }] = model.svm.machines
  expect([...weights!, bias]).toEqual([10 / 3, -5, -2].map((value) => expect.closeTo(value, 2)))
  expect(certificate).toMatchObject({
    verdict: 'optimal',
    primalObjective: expect.closeTo(325 / 18, 2),
    dualObjective: expect.closeTo(325 / 18, 2)
  })
  expect([...vectors].map((vector) => tableRowOfVector(model, vector) + 1).sort((a, b) => a - b)).toEqual([
    4, 6, 22
  ])
})

test('weights in the user’s units give the predictions from the user’s own values', async () => {
  const table = tableOf({
    x: [100, 110, 125, 130, 150, 170],
    c: ['p', 'q', 'p', 'q', 'p', 'q'],
    y: [1.5, 9, 4, 12.5, 8, 20]
  })
  const model = await fit(table, 'y', { kernel: 'linear' })
  const { terms, bias } = linearWeights(model, model.svm.machines[0])!
  const byHand = bias.original + 110 * terms[0].original + terms[2].original
  expect(await predictRows(model, table, Int32Array.of(1), unattended)).toMatchObject({
    values: { 0: expect.closeTo(byHand, 4) }
  })
})

test('the default γ is one over columns times the variance of all cells', async () => {
  const model = await fit(tableOf({ a: [0, 0, 4, 4], b: [0, 4, 0, 4], y: ['p', 'p', 'q', 'q'] }), 'y', {
    scale: 'none'
  })
  expect(model.svm.kernel).toEqual({ kind: 'rbf', gamma: 1 / 8 })
})

describe('a refusal names its cause', () => {
  const table = noisyTable(20, 1)
  test.each<[Partial<FitSettings>, RegExp]>([
    [{ cost: 0 }, /^C must be/],
    [{ cost: NaN }, /^C must be/],
    [{ gamma: -1 }, /γ/],
    [{ folds: 1 }, /at least 2 folds/],
    [{ features: [] }, /no features/],
    [{ features: ['a', 'y'] }, /is the target/],
    [{ features: ['a', 'a'] }, /listed twice/],
    [{ features: ['c'] }, /no column named “c”/],
    [{ solver: 'primal' }, /needs the linear kernel/],
    [{ basis: 10, kernel: 'sigmoid' }, /positive definite/],
    [{ loss: 'squared', kernel: 'sigmoid' }, /squared loss needs a positive definite/],
    [{ basis: 10, nu: 0.2 }, /cannot use ν/],
    [{ basis: 10, cost: 'hard' }, /cannot have a hard margin/],
    [{ classWeights: [{ name: 'maybe', weight: 2 }] }, /no class “maybe”/]
  ])('%o', (given, cause) => expect(fit(table, 'y', given)).rejects.toThrow(cause))

  test('inseparable rows are given as the table’s own, with a soft margin to try', async () => {
    const table = tableOf({ x: [9, 0, 1, 1, 2], y: [null, 'p', 'p', 'q', 'q'] })
    const error: MarginError = await fit(table, 'y', { kernel: 'linear', cost: 'hard' }).catch(
      (thrown) => thrown
    )
    expect(error.extras).toMatchObject({ rows: [2, 3], remedies: [{ change: { cost: 1 } }] })
    expect(error.message).toMatch(/separa.*3, 4/)
  })
})

describe('a warning’s remedy removes it', () => {
  const rare = noisyTable(200, 0.2, (row) => row < 10)
  test.each<[string, typeof rare, string, Partial<FitSettings>]>([
    ['rare-class', rare, 'y', {}],
    ['one-prediction', rare, 'y', {}],
    ['unscaled', sampleTable('breast-cancer'), 'diagnosis', { scale: 'none' }],
    ['all-support-vectors', sampleTable('breast-cancer'), 'diagnosis', { gamma: 0.5 }],
    ['all-support-vectors', noisyTable(100, 2), 'y', { cost: 0.01 }]
  ])('%s', async (code, table, target, given) => {
    const warning = (await fit(table, target, given)).warnings.find((found) => found.code === code)
    const mended = await fit(table, target, { ...given, ...warning!.remedies![0].change })
    expect(mended.warnings.map((found) => found.code)).not.toContain(code)
  })
})

test('a sound fit has no warnings', async () => {
  expect((await fit(sampleTable('iris'), 'species')).warnings).toEqual([])
})

test('a class of one row stays in training, and is named', async () => {
  const table = tableOf({ x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 30], y: [...'aaaaabbbbb', 'typo'] })
  const model = await fit(table, 'y', { holdout: 0.5 })
  expect(model.data.trainingRows).toContain(10)
  expect(model.warnings.find(({ code }) => code === 'single-row-class')?.message).toContain('“typo”')
})

test('a start from a model of other rows is passed over', async () => {
  const table = noisyTable(80, 0.5)
  const other = await fit(table, 'y', { holdout: 0.2, seed: 2 })
  const cold = await fit(table, 'y', { holdout: 0.2 })
  const warm = await fit(table, 'y', { holdout: 0.2 }, { startFrom: other })
  expect(await predictRows(warm, table, allRows(80), unattended)).toEqual(
    await predictRows(cold, table, allRows(80), unattended)
  )
})

import { describe, expect, test } from 'vitest'
import { computeTestMetrics, type Evaluation } from '#core/evaluate/evaluation'
import { numberTestPredictions, twoClasses } from '#core/evaluate/testing/test-predictions'
import { verdictOn } from '#core/evaluate/verdict'
import { chooseRowsToLabel } from '#core/labels/choose-rows'
import { disputedLabels } from '#core/labels/disputes'
import { seededRandom } from '#core/numeric/random'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import { withCorrection } from '#core/steps/correct'
import type { Correction } from '#core/steps/step'
import { tableAfter } from '#core/steps/testing/run'
import { localEngine } from '#core/svm/parallel/local-engine'
import { allRows, type Table } from '#core/table/table'
import type { ClassTestPredictions } from '#core/tasks/test-predictions'
import { unattended } from '#core/work'
import { describePromiseAndResult } from '#presentation/promise'
import { Evaluator } from './evaluate'
import { findDisputes } from './labels'
import { joinOutcomes } from './predict/outcomes'
import { measureWorth } from './worth'

const each = <Value>(length: number, make: (row: number) => Value) =>
  Array.from({ length }, (_, row) => make(row))
const evaluatorOf = async (table: Table, settings: Parameters<typeof fit>[2]) =>
  new Evaluator(table, await fit(table, 'y', settings), localEngine, unattended)

describe('the verdict', () => {
  const random = seededRandom(1)
  function withErrors(size: number, rows: number) {
    const errors = each(rows, () => size * (random() + random() + random() - 1.5))
    const actual = each(rows, (row) => row)
    const values = actual.map((value, row) => value + errors[row])
    return computeTestMetrics(numberTestPredictions(actual, values), 'rmse') as Evaluation
  }
  const outcomeOf = (size: number) =>
    verdictOn(withErrors(size, 150), { holdout: withErrors(1, 200), crossValidation: null })!.outcome

  test('tells a worse and a better model, and seldom blames one that has not changed', () => {
    expect([outcomeOf(1.8), outcomeOf(0.5)]).toEqual(['worse', 'better'])
    const alarms = each(400, () => outcomeOf(1)).filter((outcome) => outcome !== 'within-chance')
    expect(alarms.length / 400).toBeLessThan(0.08)
  })

  test('is absent for a model that was never tested', () => {
    expect(verdictOn(withErrors(1, 50), { holdout: null, crossValidation: null })).toBeNull()
  })

  test('reads as three sentences', () => {
    const coverage = { promised: 0.9, covered: 0.55, interval: [0.5, 0.6] } as never
    expect(
      describePromiseAndResult({ metric: 'rmse', promised: 606, got: 1096, outcome: 'worse', coverage })
    ).toBe(
      'The model promised an error (RMSE) of 606, and got 1,096. That is worse, by more than chance explains. ' +
        'The 90% intervals held 55% of the true values.'
    )
  })
})

describe('outcomes', () => {
  const scored = tableOf({ id: ['a', 'b', 'c', 'd'], x: [1, 2, 3, 4] })
  const join = (cells: Parameters<typeof tableOf>[0]) =>
    joinOutcomes(scored, { ...tableOf(cells), name: 'truth.csv' }, 'y', unattended)

  test('are joined by their key, in any order and under any name', async () => {
    const expected = { key: ['id'], cells: ['yes', '', 'no', 'yes'] }
    expect(await join({ y: ['yes', 'no', 'yes'], id: ['d', 'c', 'a'] })).toEqual(expected)
    expect(await join({ id: ['d', 'c', 'a'], left: ['yes', 'no', 'yes'] })).toEqual(expected)
  })

  test('are refused without a key, or with two columns that could hold them', async () => {
    await expect(join({ code: ['p', 'q'], y: ['yes', 'no'] })).rejects.toThrow(/shares no key/)
    await expect(join({ id: ['a', 'b'], p: ['yes', 'no'], q: ['no', 'no'] })).rejects.toThrow(/Name it “y”/)
  })
})

test('with a benefit from a column, the plan takes the rows whose expected gain is positive', async () => {
  const random = seededRandom(2)
  const x = each(600, () => random())
  const size = each(600, () => Math.round(2000 * random() ** 3))
  const table = tableOf({ x, size, y: x.map((chance) => (random() < chance ? 'yes' : 'no')) })
  const stakes = { benefit: 0.1, benefitBy: 'size', actionCost: 15 }
  const evaluator = await evaluatorOf(table, { features: ['x'], folds: 5, probability: true, ...stakes })
  const tested = (await evaluator.testPredictions('crossValidation')) as ClassTestPredictions
  const gainAt = (at: number, chance: number) => chance * 0.1 * size[tested.rows[at]] - 15
  const taken = [...tested.rows.keys()].filter((at) => gainAt(at, tested.probabilities![2 * at + 1]) > 0)

  const { plan } = (await measureWorth(evaluator, unattended))!
  expect(plan!.rows).toBe(taken.length)
  expect(plan!.gain!.value).toBeCloseTo(taken.reduce((sum, at) => sum + gainAt(at, tested.actual[at]), 0))
})

describe('labels', () => {
  const random = seededRandom(3)
  const a = each(1000, () => 2 * random() - 1)
  const b = each(1000, () => 2 * random() - 1)
  const truth = a.map((value) => (value > 0 ? 'yes' : 'no'))
  const partlyLabelled = tableOf({ a, b, y: truth.map((label, row) => (row < 100 ? label : null)) })

  test('the rows to label are near the boundary, on both sides of the data, and never tested on', async () => {
    const model = await fit(partlyLabelled, 'y', { cost: 10 })
    const pool = { table: partlyLabelled, unlabelled: allRows(1000).slice(100) }
    const rows = (await chooseRowsToLabel(model, pool, 10, unattended)).map(({ row }) => row)
    expect(new Set(rows).size).toBe(10)
    expect(Math.max(...rows.map((row) => Math.abs(a[row])))).toBeLessThan(0.25)
    expect(new Set(rows.map((row) => Math.sign(b[row]))).size).toBe(2)

    const corrections = rows.reduce<Correction[]>(
      (earlier, row) =>
        withCorrection(partlyLabelled, earlier, {
          row,
          column: 'y',
          text: truth[row],
          isChosenByModel: true
        }),
      []
    )
    const labelled = await tableAfter(partlyLabelled, [{ kind: 'correct', corrections }])
    const evaluator = await evaluatorOf(labelled, { holdout: 0.3, folds: 5 })
    const holdout = await evaluator.testPredictions('holdout')
    const folds = await evaluator.testPredictions('crossValidation')
    expect([...holdout!.rows, ...folds!.rows].sort((p, q) => p - q)).toEqual([...allRows(100)])
    expect([...evaluator.model.data.trainingRows]).toEqual(expect.arrayContaining(rows))
  })

  test('disputes are the wrong predictions, the firmest first', () => {
    const disputes = disputedLabels([twoClasses([1, 0, 1, 0], [-0.2, 1.5, 2, -1])])
    expect(disputes.map(({ row, label, predicted }) => [row, label, predicted])).toEqual([
      [1, 'no', 'yes'],
      [0, 'yes', 'no']
    ])
  })

  test('flipped labels lead the list, whether they were held out or in the folds', async () => {
    const flipped = [...a.keys()].filter((row) => Math.abs(a[row]) > 0.4).slice(0, 20)
    const y = truth.map((label, row) => (flipped.includes(row) === (label === 'yes') ? 'no' : 'yes'))
    const disputes = await findDisputes(await evaluatorOf(tableOf({ a, b, y }), { holdout: 0.3, folds: 5 }))
    expect(new Set(disputes.slice(0, 20).map(({ row }) => row))).toEqual(new Set(flipped))
  })
})

import { describe, expect, test } from 'vitest'
import { settingsLike } from '#core/evaluate/comparability'
import { crossValidate, predictionsByFold } from '#core/evaluate/cross-validation'
import type { Evaluation } from '#core/evaluate/evaluation'
import { learningCurve } from '#core/evaluate/learning-curve'
import { planOfModel } from '#core/evaluate/test-sets'
import { tradeOffOf } from '#core/evaluate/threshold'
import { wilsonInterval } from '#core/numeric/intervals'
import { seededRandom } from '#core/numeric/random'
import { modelFacts } from '#core/pipeline/facts'
import { planFit } from '#core/pipeline/fit'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import {
  evaluateModel,
  fit,
  noisyTable,
  sampleTable,
  settingsFor,
  tableOf
} from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { foldSplits } from '#core/splits/split'
import { localEngine } from '#core/svm/parallel/local-engine'
import { allRows, hasLevels, type Table } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import type { ClassTestPredictions } from '#core/tasks/test-predictions'
import { unattended } from '#core/work'
import { describeDifferences } from '#presentation/comparison'
import { modelsTable } from '#presentation/models-table'
import { findDepartures, settingColumns } from '#presentation/setting-columns'
import { Evaluator } from './evaluate'
import { withDecision } from './train'

const penguins = sampleTable('penguins')
const many = <Value>(count: number, make: (row: number) => Value) =>
  Array.from({ length: count }, (_, row) => make(row))
const codes = (scores: Evaluation | null) => scores!.notes.map(({ code }) => code)

async function evaluate(table: Table, target: string, given: Partial<FitSettings> = {}) {
  const model = await fit(table, target, { holdout: 0.2, ...given })
  const { scores, warnings } = await evaluateModel(table, model)
  return { model, warnings, ...scores }
}

function outOfFold(table: Table, model: Model) {
  const plan = planOfModel(table, model, localEngine)
  return crossValidate(plan, plan.trainingRows, plan.settings, unattended)
}

/** Wild numbers and a new level in these rows, in every column but `spared`. */
function spoil(table: Table, rows: Int32Array, spared: string | null): Table {
  const spoilt = new Set(rows)
  const columns = table.columns.map((column) => {
    if (column.name === spared) return column
    if (!hasLevels(column))
      return { ...column, values: column.values.map((value, row) => (spoilt.has(row) ? 1e4 * row : value)) }
    return {
      ...column,
      levels: [...column.levels, 'spoilt'],
      codes: column.codes.map((code, row) => (spoilt.has(row) ? column.levels.length : code))
    }
  })
  return { ...table, columns }
}

describe('nothing leaks', () => {
  const learnt = ({ preparation, fittedTarget, svm, calibration, threshold, warnings }: Model) => ({
    preparation,
    fittedTarget,
    svm,
    calibration,
    threshold,
    warnings
  })

  test.each<[string, string, string | null, Partial<FitSettings>]>([
    [
      'selection, calibration and balanced weights',
      'sex',
      'sex',
      { select: { method: 'top', count: 3 }, probability: true, classWeights: 'balanced' }
    ],
    [
      'elimination among three classes',
      'species',
      'species',
      { select: { method: 'eliminate', count: 4 }, scale: 'minmax' }
    ],
    ['regression, whose held-out targets change too', 'body_mass_g', null, {}]
  ])('changing the held-out rows changes only their score: %s', async (_, target, spared, given) => {
    const before = await evaluate(penguins, target, { folds: 3, ...given })
    const after = await evaluate(spoil(penguins, before.model.data.holdoutRows, spared), target, {
      folds: 3,
      ...given
    })
    expect(learnt(after.model)).toEqual(learnt(before.model))
    expect(after.crossValidation).toEqual(before.crossValidation)
    expect(after.holdout).not.toEqual(before.holdout)
  })

  test.each([false, true])(
    'each fold’s predictions are those of a model that was given only its training rows (probabilities: %s)',
    async (probability) => {
      const given = {
        probability,
        folds: 3,
        select: { method: 'top', count: 3 },
        tolerance: 1e-6,
        positive: 'male'
      } as const
      const { target, trainingRows, settings } = planFit(
        penguins,
        settingsFor(penguins, 'sex', given),
        localEngine
      )
      const parts = predictionsByFold(
        await outOfFold(penguins, await fit(penguins, 'sex', given))
      ) as ClassTestPredictions[]
      for (const [fold, { train, test }] of foldSplits(penguins, target, trainingRows, {
        ...settings,
        folds: 3
      }).entries()) {
        const alone = (await predictRows(
          await fit(takeRows(penguins, train), 'sex', given),
          penguins,
          test,
          unattended
        )) as ClassTestPredictions
        const key = probability ? 'probabilities' : 'scores'
        expect(parts[fold].rows).toEqual(test)
        expect([...parts[fold][key]!]).toEqual(Array.from(alone[key]!, (value) => expect.closeTo(value, 3)))
      }
    }
  )

  test('a feature that only names the customer scores well at random, and at chance by group', async () => {
    const random = seededRandom(2)
    const customers = many(40, (customer) => ({ a: random(), b: random(), y: customer % 2 ? 'p' : 'q' }))
    const column = (key: 'a' | 'b' | 'y') => many(240, (row) => customers[row % 40][key])
    const table = tableOf({
      a: column('a'),
      b: column('b'),
      y: column('y'),
      customer: many(240, (row) => `c${row % 40}`)
    })
    const given = { features: ['a', 'b'], gamma: 50 }
    const atRandom = await evaluate(table, 'y', given)
    const byGroup = await evaluate(table, 'y', { ...given, split: { by: 'group', column: 'customer' } })
    expect(atRandom.holdout!.accuracy).toBeGreaterThan(0.95)
    expect(codes(atRandom.holdout)).toEqual(['copied-rows', 'shared-identifier'])
    expect(byGroup.crossValidation!.beatsBaseline).toBe(false)
    expect(codes(byGroup.holdout)).toContain('few-groups')
    expect(codes(byGroup.holdout)).not.toContain('copied-rows')
  })
})

test('the cross-validated interval allows for the folds’ shared training rows', async () => {
  const { crossValidation } = await evaluate(noisyTable(200, 0.5), 'y', { holdout: 0 })
  expect(crossValidation).toMatchObject({
    rows: 200,
    beatsBaseline: true,
    notes: [],
    intervals: {
      accuracy: wilsonInterval(crossValidation!.accuracy!, 200 / 2.25).map((end) => expect.closeTo(end, 9))
    }
  })
  expect(crossValidation!.folds).toMatchObject(
    many(5, (fold) => ({ fold: fold + 1, rows: 40, trainingRows: 160 }))
  )
})

test('a refit learns from every row, and keeps the earlier scores under their own label', async () => {
  const split = await evaluate(penguins, 'sex')
  const final = await evaluate(penguins, 'sex', { refit: true })
  expect([final.model.data.trainingRows.length, final.model.data.holdoutRows.length]).toEqual([333, 0])
  expect(final.holdout).toEqual({ ...split.holdout, beforeRefit: true })
  expect(final.crossValidation).toEqual({ ...split.crossValidation, beforeRefit: true })
})

describe('notes', () => {
  const x = many(21, (row) => row)

  test('a class that a fold never learnt counts as errors there', async () => {
    const { crossValidation } = await evaluate(
      tableOf({ x, y: x.map((row) => (row === 20 ? 'lone' : row < 10 ? 'a' : 'b')) }),
      'y',
      { holdout: 0 }
    )
    expect(crossValidation).toMatchObject({ rows: 21, classes: [{}, {}, { name: 'lone', recall: 0 }] })
    expect(codes(crossValidation)).toContain('class-absent-from-fold')
  })

  test('a fold of one class is left out, and a tiny holdout is called luck', async () => {
    const { holdout, crossValidation } = await evaluate(
      tableOf({ x, y: x.map((row) => (row === 20 ? 'lone' : 'a')) }),
      'y'
    )
    expect(crossValidation!.folds).toHaveLength(4)
    expect(codes(crossValidation)).toContain('failed-folds')
    expect(codes(holdout)).toContain('small-holdout')
  })

  test('where no fold can be fitted the model still stands, with the reason', async () => {
    const { crossValidation, warnings } = await evaluate(tableOf({ x: [1, 2], y: ['a', 'b'] }), 'y')
    expect(crossValidation).toBeNull()
    expect(warnings).toMatchObject([{ code: 'no-folds', message: expect.stringContaining('only one class') }])
  })

  test('a fold that learns from a single year is scored without its probabilities', async () => {
    const { crossValidation } = await evaluate(penguins, 'species', {
      probability: true,
      split: { by: 'time', column: 'year' }
    })
    expect(codes(crossValidation)).toEqual(expect.arrayContaining(['fewer-folds', 'uncalibrated-folds']))
  })

  test('a fold that did not converge is named', async () => {
    const model = await fit(penguins, 'sex', { folds: 2 })
    const finished = await outOfFold(penguins, model)
    const folds = finished.folds.map((fold) => ({ ...fold, converged: fold.index === 0 }))
    const evaluator = new Evaluator(penguins, model, localEngine, unattended)
    evaluator.outOfFold = async () => ({ ...finished, folds })
    const { notes } = (await evaluator.evaluation('crossValidation'))!
    expect(notes).toMatchObject([
      { code: 'unfinished-folds', message: expect.stringContaining('1 of the 2 folds') }
    ])
  })

  test('copies of training rows come with the score without them', async () => {
    const table = takeRows(
      noisyTable(150, 0),
      allRows(300).map((row) => row % 150)
    )
    const { holdout } = await evaluate(table, 'y', { gamma: 1000, folds: 0 })
    expect(holdout!.notes.at(-1)!.message).toMatch(
      /^\d+ of these rows \(\d+%\) are exact copies.* On the other \d+ rows, accuracy is/
    )
  })
})

test.each([false, true])(
  'each step of the trade-off is what its threshold gives (probabilities: %s)',
  async (probability) => {
    const table = noisyTable(150, 0.5, (row) => row % 4 === 0)
    const model = await fit(table, 'y', { probability, folds: 3 })
    const { steps } = tradeOffOf(
      (await outOfFold(table, model)).tested as ClassTestPredictions,
      model.threshold
    )!
    expect(steps.map(({ threshold }) => threshold)).toContain(model.threshold)
    for (const { threshold, hits, falseAlarms, f1 } of [steps[0], steps[40], steps.at(-1)!]) {
      const fitted = await evaluate(table, 'y', { probability, folds: 3, holdout: 0, threshold })
      expect(fitted.crossValidation).toMatchObject({
        f1,
        confusion: [
          [expect.any(Number), falseAlarms],
          [expect.any(Number), hits]
        ]
      })
      expect(codes(fitted.crossValidation)).toContain('chosen-threshold')
      const changed = await withDecision(table, model, { threshold, goal: null }, unattended)
      expect([changed.threshold, changed.settings]).toEqual([fitted.model.threshold, fitted.model.settings])
    }
  }
)

describe('the learning curve', () => {
  const curveOf = async (table: Table, target: string, given: Partial<FitSettings> = {}) =>
    learningCurve(planOfModel(table, await fit(table, target, given), localEngine), unattended)

  test('rises for a pattern that needs many rows, and ends at the cross-validated score', async () => {
    const random = seededRandom(3)
    const a = many(600, random)
    const b = many(600, random)
    const board = tableOf({
      a,
      b,
      y: a.map((value, row) => ((Math.floor(7 * value) + Math.floor(7 * b[row])) % 2 ? 'p' : 'q'))
    })
    const { answer, points } = await curveOf(board, 'y', { gamma: 20, cost: 10 })
    const { crossValidation } = await evaluate(board, 'y', { gamma: 20, cost: 10, holdout: 0 })
    expect(answer).toBe('rising')
    expect(points.at(-1)).toMatchObject({
      rows: 480,
      unseen: crossValidation!.folds!.map(({ accuracy }) => accuracy)
    })
  })

  test('is level for one that is learnt at once, and refuses a handful of rows', async () => {
    expect((await curveOf(noisyTable(200, 3), 'y')).answer).toBe('level')
    await expect(curveOf(noisyTable(10, 3), 'y')).rejects.toThrow(/too few/)
  })
})

test('models are alike only on one target, table and split, and can be made so', async () => {
  const facts = async (table: Table, target: string, given: Partial<FitSettings>) =>
    modelFacts(await fit(table, target, { holdout: 0.2, ...given }))
  const base = await facts(penguins, 'sex', {})
  const other = await facts(penguins, 'species', { seed: 2, cost: 5 })
  expect(
    describeDifferences([base, await facts(penguins, 'sex', { kernel: 'linear', refit: true })])
  ).toBeNull()
  expect(describeDifferences([base, await facts(takeRows(penguins, allRows(300)), 'sex', {})])).toBe(
    'different data'
  )
  expect(describeDifferences([base, other])).toBe('different targets and splits')
  const again = await facts(penguins, 'sex', settingsLike(other, base))
  expect(describeDifferences([base, again])).toBeNull()
  expect(again.settings.cost).toBe(5)
})

test('the table of models marks the settings that depart, and exports the same columns for any task', async () => {
  const scored = async (target: string, given: Partial<FitSettings>) => {
    const { model, holdout, crossValidation } = await evaluate(penguins, target, { folds: 0, ...given })
    return { ...modelFacts(model), name: target, notes: '', scores: { holdout, crossValidation } }
  }
  const models = [
    await scored('sex', { features: ['year'] }),
    await scored('sex', { features: ['island'] }),
    await scored('body_mass_g', { features: ['year'], cost: 2 })
  ]
  const departing = (name: string) =>
    findDepartures(
      settingColumns.find((column) => column.name === name)!,
      models
    )
  expect(['kernel', 'C', 'features'].map(departing)).toEqual([
    [false, false, false],
    [false, false, true],
    [false, true, false]
  ])

  const [headings, ...rows] = modelsTable(models)
  const column = (heading: string) => rows.map((cells) => cells[headings.indexOf(heading)])
  expect(headings).toEqual(modelsTable([])[0])
  expect(column('comparable_group')).toEqual([1, 1, 2])
  expect(column('holdout_rmse')).toEqual([null, null, models[2].scores.holdout!.rmse])
})

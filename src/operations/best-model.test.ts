import { describe, expect, test } from 'vitest'
import { featureShares } from '#core/explain/learnt-features'
import { seededRandom } from '#core/numeric/random'
import { modelFacts } from '#core/pipeline/facts'
import { evaluateModel, fit, settingsFor, tableOf } from '#core/pipeline/testing/tables'
import type { BestSearch } from '#core/search/best/find-best'
import type { SearchRunner } from '#core/search/evaluator'
import { type FitSettings, pickSettings, type SettingName } from '#core/settings/settings'
import { localEngine } from '#core/svm/parallel/local-engine'
import { hasLevels, type Table } from '#core/table/table'
import { unattended } from '#core/work'
import { describeBestSearch } from '#presentation/best-search'
import { describeYardsticks } from '#presentation/yardsticks'
import { findBestModel } from './best-model'
import { completeSettings } from './complete-settings'
import { Evaluator } from './evaluate'
import { measureYardsticks } from './yardsticks'

const random = seededRandom(11)
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
const many = <Value>(count: number, make: (row: number) => Value) =>
  Array.from({ length: count }, (_, row) => make(row))
const noise = (rows: number, count: number) =>
  Object.fromEntries(many(count, (at) => [`x${at}`, many(rows, normal)]))

interface SearchExtras extends Partial<SearchRunner<BestSearch>> {
  /** The settings that count as the user's choices. */
  fixed?: SettingName[]
}

function search(
  table: Table,
  start: Partial<FitSettings> = {},
  { fixed = [], ...runner }: SearchExtras = {}
) {
  const settings = settingsFor(table, 'y', { holdout: 0.25, folds: 0, ...start })
  return findBestModel(
    { name: 'test', table },
    settings,
    { choices: pickSettings(settings, fixed), effort: 'quick' },
    { engine: localEngine, work: unattended, ...runner }
  )
}
/** The search with no setting but the target. */
async function searchByDefault(table: Table, changes: Partial<FitSettings> = {}) {
  const choices = { target: 'y', folds: 0, ...changes }
  const { settings } = await completeSettings(table, choices, unattended)
  return findBestModel(
    { name: 'test', table },
    settings,
    { choices, effort: 'quick' },
    { engine: localEngine, work: unattended }
  )
}
const holdoutOf = async (table: Table, model) => (await evaluateModel(table, model)).scores.holdout!

/** Two columns of twelve matter, and only together. */
const columns = noise(600, 12)
const hidden = tableOf({
  ...columns,
  y: many(600, (row) => columns.x0[row] * columns.x1[row] + 0.1 * normal())
})

describe('the search', () => {
  test('fits a winner that would have very many support vectors on a basis', async () => {
    const long = noise(30_000, 2)
    const table = tableOf({
      ...long,
      y: many(30_000, (row) => (long.x0[row] * long.x1[row] + normal() > 0 ? 'a' : 'b'))
    })
    const { model } = await search(table)
    expect(modelFacts(model)).toMatchObject({
      settings: { basis: 500 },
      trainingRows: 22_500,
      status: { verdict: 'optimal', solvers: ['basis'] }
    })
    expect((await holdoutOf(table, model)).accuracy).toBeGreaterThan(0.65)
  })

  test('prefers a basis to a winner that is too large for SQL, if the basis is as good', async () => {
    const long = noise(11_000, 2)
    const y = many(11_000, (row) => long.x0[row] ** 2 + normal())
    const { model, search: found } = await search(
      tableOf({ ...long, y }),
      { holdout: 0, kernel: 'learnt' },
      { fixed: ['kernel'] }
    )
    expect(found.attempts.at(-2)).toMatchObject({ kernel: 'learnt', basis: null })
    expect(found.best).toMatchObject({ kernel: 'learnt', basis: 500 })
    expect(model.svm.vectors.rows).toBe(500)
  })

  test('keeps learnt scales that the user asked for, in place of the learnt kernel', async () => {
    const { model, search: found } = await search(hidden, { scaleRounds: 2 }, { fixed: ['scaleRounds'] })
    const scales = model.preparation.features.map((feature) => Math.max(...feature.scales!))
    expect(Math.min(...scales.slice(0, 2))).toBeGreaterThan(1.5 * Math.max(...scales.slice(2)))
    expect(found.attempts.map(({ kernel }) => kernel)).not.toContain('learnt')
  })

  test('finds the columns that matter, says so, and ends with an ordinary certified fit of its settings', async () => {
    const { model, search: found } = await search(hidden)
    const plain = await fit(hidden, 'y', { holdout: 0.25, folds: 0, cost: 10 })
    expect((await holdoutOf(hidden, model)).rmse).toBeLessThan(0.6 * (await holdoutOf(hidden, plain)).rmse!)
    const [first, second, third] = featureShares(model)!
    expect([first.name, second.name].sort()).toEqual(['x0', 'x1'])
    expect(second.share).toBeGreaterThan(10 * third.share)
    expect(describeBestSearch(found).join(' ')).toMatch(/The learnt kernel cut the error by .*is optimistic/)
    expect(modelFacts(model).status.verdict).toBe('optimal')
    expect((await fit(hidden, 'y', model.settings)).svm).toEqual(model.svm)
  })

  test('chooses nothing by the held-out rows', async () => {
    const { model, search: found } = await search(hidden)
    const held = new Set(model.data.holdoutRows)
    const spoilt = {
      ...hidden,
      columns: hidden.columns.map((column) =>
        hasLevels(column)
          ? column
          : { ...column, values: column.values.map((value, row) => (held.has(row) ? 1e3 * normal() : value)) }
      )
    }
    const again = await search(spoilt)
    expect([again.search.attempts, again.model.svm]).toEqual([found.attempts, model.svm])
  })

  test('tries other class weights, unless the goal is accuracy', async () => {
    const table = tableOf({
      x0: columns.x0,
      y: many(600, (row) => (columns.x0[row] + columns.x1[row] > 1 ? 'a' : 'b'))
    })
    const weightings = async (goal: FitSettings['goal']) =>
      new Set(
        (await search(table, { goal, kernel: 'rbf' }, { fixed: ['kernel'] })).search.attempts.map(
          ({ balanced }) => balanced
        )
      )
    expect(await weightings('accuracy')).toEqual(new Set([false]))
    expect(await weightings('rocAuc')).toEqual(new Set([true, false]))
  })

  test('leaves what is fixed', async () => {
    const given = {
      kernel: 'laplace',
      cost: 7,
      transforms: [{ column: 'x0', kind: 'rank' }]
    } satisfies Partial<FitSettings>
    const { settings } = (
      await search(hidden, given, { fixed: ['kernel', 'cost', 'scaleRounds', 'transforms'] })
    ).model
    expect(settings).toMatchObject({ kernel: 'laplace', cost: 7, scaleRounds: 0 })
    expect(settings.transforms.filter(({ column }) => column === 'x0')).toEqual(given.transforms)
  })

  test('keeps the best so far when it is stopped', async () => {
    const work = { ...unattended, stopping: false }
    const onUpdate = ({ attempts }: BestSearch) => {
      work.stopping = attempts.length === 2
    }
    const { model, search: found } = await search(hidden, {}, { work, onUpdate })
    expect([found.stopped, found.attempts.length, modelFacts(model).status.verdict]).toEqual([
      true,
      2,
      'optimal'
    ])
  })

  test('prefers the simpler of equals', async () => {
    const features = noise(500, 3)
    const { search: found } = await search(
      tableOf({ ...features, y: many(500, (row) => features.x0[row] - features.x1[row] + normal()) })
    )
    expect(found.best.kernel).toBe('linear')
    expect(['values', 'clipped']).toContain(found.best.numbers)
  })

  test.each([false, true])('finds a rare class by F1, with probabilities %s', async (probability) => {
    const y = many(1200, (row) => (row % 15 ? 'no' : 'yes'))
    const table = tableOf({
      a: y.map((label) => normal() + (label === 'yes' ? 2.5 : 0)),
      b: many(1200, normal),
      y
    })
    const { model } = await search(table, { goal: 'f1', probability })
    expect([model.calibration !== null, model.settings.threshold !== null]).toEqual([probability, true])
    expect((await holdoutOf(table, model)).f1).toBeGreaterThan(0.5)
  })

  test('groups by an identifier that repeats, and says so', async () => {
    const people = many(100, () => [normal(), normal(), normal(), random() < 0.5 ? 'ill' : 'well'] as const)
    const cells = (at: number) => many(300, (row) => Number(people[row % 100][at]) + 0.01 * normal())
    const table = tableOf({
      patient_id: many(300, (row) => row % 100),
      a: cells(0),
      b: cells(1),
      c: cells(2),
      y: many(300, (row) => people[row % 100][3])
    })
    const { model, search: found } = await searchByDefault(table)
    expect(model.settings).toMatchObject({
      split: { by: 'group', column: 'patient_id' },
      features: ['a', 'b', 'c']
    })
    expect(found.groupedBy).toBe('patient_id')
  })

  test.each([
    {},
    { loss: 'hinge' as const },
    { probability: true },
    { probability: true, kernel: 'learnt' as const }
  ])('ranks noisy classes of unequal size, and predicts both, with %o', async (choices) => {
    const features = noise(1500, 3)
    const y = features.x0.map((x) => (random() < 1 / (1 + Math.exp(1.7 - 0.6 * x)) ? 'yes' : 'no'))
    const table = tableOf({ ...features, y })
    const { model } = await searchByDefault(table, { ...choices, holdout: 0.4 })
    const { rocAuc, classes } = await holdoutOf(table, model)
    // With the hinge loss the best model here is nearly constant, and ranks by luck.
    if (!('loss' in choices)) {
      expect(rocAuc).toBeGreaterThan(0.6)
      expect(classes[1].predicted).toBeGreaterThan(3)
    }
    expect(model.svm.machines[0].certificate.weightNorm).toBeGreaterThan(0.01)
  })

  test('aims at ranking when stakes are given', async () => {
    const table = tableOf({
      x0: columns.x0,
      y: many(600, (row) => (columns.x0[row] + normal() > 1 ? 'yes' : 'no'))
    })
    expect((await searchByDefault(table, { benefit: 100 })).search.goal).toBe('rocAuc')
  })

  test('claims no gain on noise with three positive rows', async () => {
    for (let trial = 0; trial < 4; trial++) {
      const table = tableOf({ ...noise(120, 4), y: many(120, (row) => (row % 40 ? 'no' : 'yes')) })
      const { search: found } = await searchByDefault(table, { holdout: 0, goal: 'rocAuc' })
      expect(describeBestSearch(found).join(' ')).not.toContain('cut the error')
    }
  })

  test('is not ruined by a mistyped target', async () => {
    const features = noise(400, 2)
    const y = many(400, (row) => 150 + 20 * features.x0[row] + 5 * normal())
    const first = (await fit(tableOf({ ...features, y }), 'y', { holdout: 0.25 })).data.trainingRows[0]
    const table = tableOf({ ...features, y: y.with(first, 15_000) })
    expect((await holdoutOf(table, (await search(table)).model)).rmse).toBeLessThan(6)
  })
})

describe('the yardsticks', () => {
  const measure = async (table: Table, given: Partial<FitSettings>) => {
    const model = await fit(table, 'y', { holdout: 0.3, ...given })
    return (await measureYardsticks(new Evaluator(table, model, localEngine, unattended), unattended))!
  }

  test('say so when they win', async () => {
    const features = noise(900, 4)
    const level = many(900, () => 'abcdef'[Math.floor(6 * random())])
    const y = many(
      900,
      (row) => (features.x0[row] > 0.3 ? 1 : 0) + ('be'.includes(level[row]) ? 1 : 0) + 0.1 * normal()
    )
    const yardsticks = await measure(
      tableOf({ ...features, x1: features.x1.map((value) => (value > 1 ? null : value)), level, y }),
      {}
    )
    expect(yardsticks.boostedTrees!.scores).toMatchObject({ rows: 270, rmse: expect.closeTo(0.11, 1) })
    expect(describeYardsticks(yardsticks)).toMatch(
      /^Behind boosted trees \(0\.1\d*\), and ahead of ridge regression/
    )
  })

  test('logistic regression is as good as the truth on three normal classes, in folds too', async () => {
    const y = many(1500, (row) => 'pqr'[row % 3])
    const table = tableOf({
      a: y.map((label) => normal() + (label === 'p' ? 2 : 0)),
      b: y.map((label) => normal() + (label === 'q' ? 2 : 0)),
      y
    })
    const { testSet, linear, boostedTrees } = await measure(table, { holdout: 0, folds: 3 })
    expect([testSet, linear!.scores.rows, linear!.test!.method]).toEqual([
      'crossValidation',
      1500,
      'corrected-t'
    ])
    expect(linear!.scores.accuracy).toBeCloseTo(0.78, 1.2)
    expect(boostedTrees!.scores.logLoss).toBeLessThan(1.1 * linear!.scores.logLoss!)
  })

  test('serve the goal, and learn nothing from noise', async () => {
    const y = many(1500, (row) => (row % 12 ? 'no' : 'yes'))
    const rare = await measure(
      tableOf({ a: y.map((label) => normal() + (label === 'yes' ? 1.5 : 0)), y }),
      {}
    )
    for (const yardstick of [rare.linear!, rare.boostedTrees!])
      expect(yardstick.scores.classes[1].recall).toBeGreaterThan(0.55)
    const none = await measure(tableOf({ ...noise(1500, 10), y: many(1500, normal) }), {})
    for (const yardstick of [none.linear!, none.boostedTrees!]) expect(yardstick.scores.r2).toBeCloseTo(0, 1)
  })
})

test('a search on very long texts is refused at once, with the way out', async () => {
  const table = tableOf({
    text: many(8, (row) => `word${row} `.repeat(4000)),
    y: many(8, (row) => (row % 2 ? 'a' : 'b'))
  })
  await expect(search(table, { transforms: [{ column: 'text', kind: 'words' }] })).rejects.toThrow(
    'LEFT([text], 20000)'
  )
})

// Tables on which a score would mislead.
import { describe, expect, test } from 'vitest'
import type { Evaluation } from '#core/evaluate/evaluation'
import { seededRandom } from '#core/numeric/random'
import { predictRows } from '#core/pipeline/predict'
import { evaluateModel, fit, noisyTable, tableOf } from '#core/pipeline/testing/tables'
import { withChange } from '#core/settings/change'
import type { FitSettings } from '#core/settings/settings'
import { allRows, type Table } from '#core/table/table'
import type { ClassPredictions } from '#core/tasks/predictions'
import { unattended } from '#core/work'
import { isFair } from '#presentation/evaluation'
import { describeOutcome } from '#presentation/goal'

const random = seededRandom(7)
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
const many = <Value>(count: number, make: (row: number) => Value) =>
  Array.from({ length: count }, (_, row) => make(row))
const noteOf = (scores: Evaluation | null, code: string) => scores!.notes.find((note) => note.code === code)

async function evaluate(table: Table, given: Partial<FitSettings> = {}) {
  const model = await fit(table, 'y', { holdout: 0.2, ...given })
  const warning = (code: string) => model.warnings.find((own) => own.code === code)?.message
  return { model, warning, ...(await evaluateModel(table, model)).scores }
}

describe('the goal', () => {
  const loans = noisyTable(1000, 0.25, (row) => row % 20 === 0)

  test('is not accuracy for a rare class, so a model that finds none is told as such', async () => {
    const { holdout } = await evaluate(loans, { cost: 0.01, folds: 0 })
    expect(holdout).toMatchObject({ goal: 'balancedAccuracy', accuracy: 0.95, beatsBaseline: false })
    expect(describeOutcome(holdout!, 'y')).toEqual({
      outcome: 'Finds 0 of the 10 whose y is “yes” among 200 unseen rows, with 0 false alarms',
      standing: expect.stringMatching(
        /^No better than guessing: balanced accuracy 50.0% \(95%: .*\) against 50.0%$/
      )
    })
  })

  test('decides whether the baseline is beaten', async () => {
    const beats = async (goal: FitSettings['goal']) =>
      (await evaluate(loans, { classWeights: 'balanced', goal })).crossValidation!.beatsBaseline
    expect([await beats('accuracy'), await beats('rocAuc')]).toEqual([false, true])
  })
})

describe('rows that are not new', () => {
  const patients = many(120, () => ({ values: many(5, normal), label: random() < 0.5 ? 'ill' : 'well' }))
  const measurements = (noise: number) =>
    Object.fromEntries(
      many(5, (at) => [`x${at}`, many(360, (row) => patients[row % 120].values[at] + noise * normal())])
    )
  const features = many(5, (at) => `x${at}`)
  const y = many(360, (row) => patients[row % 120].label)

  test.each(['patient_id', 'Customer'])(
    '“%s” spans the split, and its remedy brings the score down to chance',
    async (name) => {
      const table = tableOf({ [name]: many(360, (row) => `P${row % 120}`), ...measurements(0.05), y })
      const { holdout, crossValidation, model } = await evaluate(table, { features, cost: 100, gamma: 1 })
      expect([holdout!.accuracy! > 0.9, isFair(holdout!), isFair(crossValidation!)]).toEqual([
        true,
        false,
        false
      ])
      const grouped = await evaluate(
        table,
        withChange(model.settings, noteOf(holdout, 'shared-identifier')!.remedies![0].change)
      )
      expect([isFair(grouped.holdout!), grouped.crossValidation!.beatsBaseline]).toEqual([true, false])
    }
  )

  test('an identifier whose rows are not alike raises no note', async () => {
    const table = tableOf({ store_id: many(360, () => Math.floor(40 * random())), ...measurements(3), y })
    expect(isFair((await evaluate(table, { features })).holdout!)).toBe(true)
  })

  test('copies are found in the features, whatever other columns hold', async () => {
    const table = tableOf({ entered: many(360, random), ...measurements(0), y })
    expect(noteOf((await evaluate(table, { features, cost: 100 })).holdout, 'copied-rows')).toBeDefined()
  })

  test('rows that agree by chance in a few coarse features are no copies', async () => {
    const table = tableOf({
      entered: many(360, random),
      a: many(360, (row) => row % 3),
      b: many(360, (row) => row % 2),
      y
    })
    expect(noteOf((await evaluate(table, { features: ['a', 'b'] })).holdout, 'copied-rows')).toBeUndefined()
  })
})

describe('split by time', () => {
  const byDay = { split: { by: 'time', column: 'day' } } as const
  const day = many(600, (row) => row)

  test('a trend between the folds is no skill, and the last value is given', async () => {
    const table = tableOf({
      day,
      week: day.map((row) => Math.floor(row / 7)),
      y: day.map((row) => 0.1 * row + 2 * normal())
    })
    const { crossValidation: scores } = await evaluate(table, { ...byDay, features: ['week'] })
    expect(scores!.r2).toBeCloseTo(scores!.folds!.reduce((sum, { r2 }) => sum + r2!, 0) / 5, 9)
    expect(scores!.beatsBaseline).toBe(false)
    expect(scores!.lastValue!.rmse).toBeCloseTo(2 * Math.SQRT2, 0)
    expect(noteOf(scores, 'no-better-than-last-value')).toBeDefined()
  })

  test('errors that stay alike widen the interval, and are named', async () => {
    let error = 0
    const a = many(600, normal)
    const table = tableOf({
      day,
      a,
      y: a.map((value) => 3 * value + (error = 0.97 * error + 0.25 * normal()))
    })
    const { holdout } = await evaluate(table, { ...byDay, features: ['a'], kernel: 'linear', folds: 0 })
    expect(holdout!.intervals.rmse![1] / holdout!.intervals.rmse![0]).toBeGreaterThan(1.6)
    expect(noteOf(holdout, 'autocorrelated')!.message).toMatch(/worth about \d+ independent ones/)
  })
})

test('a few large errors are named, and ordinary ones are not', async () => {
  const a = many(500, normal)
  const noted = async (y: number[]) =>
    noteOf((await evaluate(tableOf({ a, y }), { folds: 0 })).holdout, 'heavy-tails') !== undefined
  expect([
    await noted(a.map((value) => Math.exp(value + normal()))),
    await noted(a.map((value) => value + normal()))
  ]).toEqual([true, false])
})

test('a group that is far larger than the held-out share is told', async () => {
  const table = noisyTable(400, 1)
  table.columns.push(
    ...tableOf({ site: many(400, (row) => (row < 360 ? (row % 2 === row % 4 ? 0 : 1) : 2 + (row % 15))) })
      .columns
  )
  const seeds = await Promise.all(
    [1, 2].map((seed) =>
      evaluate(table, { features: ['a'], split: { by: 'group', column: 'site' }, folds: 0, seed })
    )
  )
  for (const { holdout } of seeds) {
    expect(noteOf(holdout, 'holdout-share')!.message).toContain(
      `${Math.round(holdout!.rows / 4)}% of the rows are held out`
    )
    expect(holdout!.notes.map(({ message }) => message).join()).not.toMatch(/interval is wide/)
  }
})

test.each([
  [0, () => 20 + 80 * random(), '0'],
  ['none', () => 'abc'[Math.floor(3 * random())], '“none”']
])('a column that is %s unless the row is of one class gives it away', async (usual, other, words) => {
  const y = many(400, (row) => (row % 3 ? 'no' : 'yes'))
  const table = tableOf({
    a: many(400, normal),
    refund: y.map((label) => (label === 'yes' && random() < 0.8 ? other() : usual)),
    y
  })
  expect((await evaluate(table, { folds: 0 })).warning('give-away')).toContain(
    `“refund” gives “y” away: it is other than ${words} in`
  )
})

test('a mistyped target is named with its row, and a long tail is not', async () => {
  const a = many(600, normal)
  const warning = async (y: number[]) =>
    (await evaluate(tableOf({ a, y }), { folds: 0 })).warning('extreme-target')
  expect(await warning(a.map((value, row) => (row === 77 ? 15731 : 150 + 20 * value)))).toMatch(
    /^“y” is 15,731 in row 78,/
  )
  expect(await warning(a.map(Math.exp))).toBeUndefined()
})

describe('probabilities', () => {
  const labels = many(900, (row) =>
    row === 0 ? 'stray' : row % 15 === 1 ? 'left' : row % 15 === 2 ? 'right' : 'usual'
  )
  const table = tableOf({
    a: labels.map((label) => normal() + (label === 'left' ? 1 : 0)),
    b: labels.map((label) => normal() + (label === 'right' ? 1 : 0)),
    y: labels
  })

  test('keep the class weights, and a class of one row costs the others nothing', async () => {
    const model = await fit(table, 'y', { classWeights: 'balanced', probability: true })
    const predicted = (await predictRows(model, table, allRows(900), unattended)) as ClassPredictions
    const taken = (name: string) =>
      labels.filter((_, row) => predicted.classes[predicted.labels[row]] === name)
    expect(taken('left').filter((label) => label === 'left').length).toBeGreaterThan(20)
    expect(taken('stray').length).toBeLessThan(5)
    const mean = (label: number) =>
      many(900, (row) => predicted.probabilities![4 * row + label]).reduce((a, b) => a + b) / 900
    expect(mean(predicted.classes.indexOf('left'))).toBeCloseTo(1 / 15, 1.5)
    expect(model.warnings.map(({ code }) => code)).toContain('rough-probabilities')
  })

  test('of two classes have the threshold that given weights imply', async () => {
    const classWeights = [{ name: 'yes', weight: 3 }]
    expect((await fit(noisyTable(100, 0.7), 'y', { probability: true, classWeights })).threshold).toBe(0.25)
  })
})

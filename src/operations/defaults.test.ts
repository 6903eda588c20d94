// What is decided for tables of everyday kinds, whose columns have names that say nothing.
import { describe, expect, test } from 'vitest'
import type { Choices } from '#core/defaults/decide'
import { seededRandom, shuffle } from '#core/numeric/random'
import { meanOf } from '#core/numeric/statistics'
import { predictRows } from '#core/pipeline/predict'
import { evaluateModel, sampleTable } from '#core/pipeline/testing/tables'
import { tune } from '#core/search/tune'
import { defaultSearchOptions } from '#core/search/options'
import { localEngine } from '#core/svm/parallel/local-engine'
import { allRows, type Table } from '#core/table/table'
import type { NumberPredictions } from '#core/tasks/predictions'
import { unattended } from '#core/work'
import { read } from '#files/read/testing/read'
import { describeDefaults } from '#presentation/defaults'
import { completeSettings } from './complete-settings'
import { trainModel } from './train'

const random = seededRandom(24)
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
const below = (count: number) => Math.floor(count * random())
const times = <Item>(length: number, make: (at: number) => Item) =>
  Array.from({ length }, (_, at) => make(at))
const day = (count: number) => new Date(Date.UTC(2021, 0, 1 + count)).toISOString().slice(0, 10)
const happens = (logOdds: number) => random() < 1 / (1 + Math.exp(-logOdds))
const yesOrNo = (yes: boolean) => (yes ? 'yes' : 'no')

/** The columns are k1, k2… and then the target, y. */
async function tableFrom(rows: (string | number)[][]): Promise<Table> {
  const header = rows[0].map((_, place, { length }) => (place === length - 1 ? 'y' : `k${place + 1}`))
  const cell = (value: string | number) => (typeof value === 'number' && value % 1 ? value.toFixed(4) : value)
  return (await read([header, ...rows].map((row) => row.map(cell).join()).join('\n'))).table
}

async function decide(rows: (string | number)[][], choices: Partial<Choices> = {}) {
  const table = await tableFrom(rows)
  const decided = await completeSettings(table, { target: 'y', ...choices }, unattended)
  const fit = () =>
    trainModel({ name: 'test', table }, decided.settings, { engine: localEngine, work: unattended })
  return { ...decided.settings, table, decided, described: describeDefaults(decided), fit }
}

describe('the split', () => {
  let level = 0
  const series = times(400, (at) => [day(at), normal(), (level += normal())])

  test('is by time for a series, in order or shuffled, and says how far it reaches', async () => {
    const { split, described } = await decide(series)
    expect(split).toEqual({ by: 'time', column: 'k1' })
    expect(described[0]).toMatchObject({
      message: 'Tested on the latest 80 days by “k1”, because the rows are in time order.',
      remedies: [{ change: { split: { by: 'random' } } }]
    })
    expect((await decide(shuffle([...series], random))).split.by).toBe('time')
    expect((await decide(series, { split: { by: 'random' } })).split.by).toBe('random')
  })

  test.each([
    ['a year', (period: number) => 1990 + Math.floor(period / 3)],
    [
      'a month in digits',
      (period: number) =>
        day(31 * period)
          .slice(0, 7)
          .replace('-', '')
    ],
    ['a month with a dash', (period: number) => day(31 * period).slice(0, 7)],
    ['a day in digits', (period: number) => day(period).replaceAll('-', '')]
  ])('is by time for %s, which stays a feature', async (_, written) => {
    const rows = times(600, (at) => [normal(), written(Math.floor(at / 10)), at / 30 + normal()])
    expect(await decide(rows)).toMatchObject({ split: { by: 'time', column: 'k2' }, features: ['k1', 'k2'] })
  })

  test('is random for a year that is only a trait of each row', async () => {
    const rows = times(600, () => 1950 + below(60)).map((year) => [normal(), year, year / 10 + normal()])
    expect((await decide(rows)).split.by).toBe('random')
  })

  test('is by time although a class first appears in the latest rows', async () => {
    const classAt = (at: number) => (at > 340 && happens(-1) ? 'new' : yesOrNo(happens((at - 200) / 100)))
    const { split, fit } = await decide(times(400, (at) => [day(at), normal(), classAt(at)]))
    expect(split.by).toBe('time')
    expect((await fit()).fittedTarget).toMatchObject({ classes: expect.arrayContaining(['new']) })
  })

  test('by time has a linear kernel for a steady trend, and not for seasons', async () => {
    const rising = await decide(times(500, (at) => [day(at), normal(), 200 + at / 2 + 3 * normal()]))
    expect(rising.kernel).toBe('linear')
    expect((await rising.fit()).warnings).toEqual([])
    const seasons = times(1000, (at) => [day(at), normal(), 10 * Math.sin(at / 58) + normal()])
    expect((await decide(seasons)).kernel).toBe('rbf')
  })

  test('by time keeps the subjects as a feature, since later rows are about the same ones', async () => {
    const levels = times(60, () => 5 * normal())
    const rows = times(720, (at) => {
      const month = Math.floor(at / 60)
      return [
        day(30 * month),
        `C${at % 60}`,
        levels[at % 60] / 5 + 0.1 * normal(),
        levels[at % 60] + 2 * month + normal()
      ]
    })
    expect(await decide(rows)).toMatchObject({ split: { by: 'time' }, features: ['k1', 'k2', 'k3'] })
  })

  test('is by a handful of subjects that each have one outcome', async () => {
    const traits = times(8, () => times(2, normal))
    const rows = times(320, (at) => [
      `P${at % 8}`,
      ...traits[at % 8].map((trait) => trait + 0.1 * normal()),
      yesOrNo(at % 2 === 0)
    ])
    expect((await decide(rows)).split).toEqual({ by: 'group', column: 'k1' })
  })

  test('is by time for stores that each have a series, and the store is a feature', async () => {
    const rows = times(1200, (at) => [
      `S${Math.floor(at / 100)}`,
      day(7 * (at % 100)),
      Math.floor(at / 100) + (at % 100) / 20 + normal()
    ])
    expect(await decide(rows)).toMatchObject({ split: { by: 'time', column: 'k2' }, features: ['k1', 'k2'] })
  })

  test('is random for dates of birth, even in order, and for shuffled dates of joining', async () => {
    const ages = times(600, () => 18 + 60 * random()).sort((a, b) => a - b)
    const born = ages.map((age) => [day(-Math.round(365 * age)), normal(), age + normal()])
    expect(await decide(born)).toMatchObject({ split: { by: 'random' }, features: ['k1', 'k2'] })
    const joined = times(3000, () => below(900)).map((at) => [
      day(at),
      normal(),
      yesOrNo(happens(at / 300 - 2))
    ])
    expect((await decide(joined)).split.by).toBe('random')
  })

  test.each([
    ['text', (firm: number) => `Firm ${firm}`],
    ['whole numbers', (firm: number) => 1000 + firm]
  ])('is by a repeated subject that is named in %s', async (_, nameOf) => {
    const firms = times(200, () => ({ traits: times(3, normal), effect: 2 * normal() }))
    const rows = times(900, () => below(200)).map((firm) => [
      nameOf(firm),
      ...firms[firm].traits.map((trait) => trait + 0.1 * normal()),
      firms[firm].effect + normal()
    ])
    expect(await decide(rows)).toMatchObject({
      split: { by: 'group', column: 'k1' },
      features: ['k2', 'k3', 'k4']
    })
  })

  test('is by a few subjects that were measured often, and not by a few stores', async () => {
    const traits = times(25, () => times(4, normal))
    const often = times(1000, (at) => [
      `P${at % 25}`,
      ...traits[at % 25].slice(1).map((x) => x + 0.2 * normal()),
      traits[at % 25][0] + 0.5 * normal()
    ])
    expect((await decide(often)).split.by).toBe('group')
    const stores = times(1000, (at) => [
      `S${at % 25}`,
      traits[at % 25][1],
      normal(),
      50 * traits[at % 25][0] + normal()
    ])
    expect(await decide(stores)).toMatchObject({ split: { by: 'random' }, features: ['k1', 'k2', 'k3'] })
  })

  test('keeps copies together, so that noise scores as noise', async () => {
    const records = times(300, () => [...times(6, normal), yesOrNo(random() < 0.5)])
    const { split, table, fit } = await decide(
      times(600, (at) => records[at % 300]),
      { cost: 100 }
    )
    expect(split.by).toBe('copies')
    const { crossValidation } = (await evaluateModel(table, await fit())).scores
    expect(crossValidation!.accuracy).toBeLessThan(0.6)
  })

  test('is random, with no warning of copies, where rows match by chance', async () => {
    // The fare follows the cabin, so rows match far more often than independent columns would.
    const rows = times(900, () => below(12)).map((cabin) => [
      `C${cabin}`,
      7.25 * cabin,
      `D${cabin % 7}`,
      `P${cabin % 11}`,
      below(3),
      below(70),
      yesOrNo(happens(cabin / 4 - 2))
    ])
    const { split, table, fit } = await decide(rows, { cost: 100 })
    const { holdout } = (await evaluateModel(table, await fit())).scores
    expect([split.by, holdout!.notes.some(({ code }) => code === 'copied-rows')]).toEqual(['random', false])
  })
})

describe('the features', () => {
  test('are clipped where mistyped, logged where long-tailed, and marked where being missing tells', async () => {
    const rows = times(600, (at) => {
      const causes = times(4, normal)
      const isMissing = happens(-1)
      return [
        at % 200 === 17 ? 50_000 : 50 + 10 * causes[0],
        Math.exp(5 + 2 * causes[1]),
        isMissing ? '' : causes[2],
        happens(-2) ? '' : causes[3],
        causes[0] + causes[1] + (isMissing ? 2 : 0) + 0.3 * normal()
      ]
    })
    const { transforms, described } = await decide(rows)
    expect(transforms.map(({ column, kind }) => `${column} ${kind}`)).toEqual([
      'k1 clip',
      'k2 log',
      'k3 value',
      'k3 gaps'
    ])
    expect(described.filter(({ code }) => code === 'prepared')).toHaveLength(3)
    expect((await decide(rows, { loss: 'hinge' })).transforms).toEqual([])
  })

  test('keep a long tail that the target follows in a straight line', async () => {
    const rows = times(600, () => Math.exp(1.5 * normal())).map((amount) => [
      amount,
      normal(),
      3 * amount + normal()
    ])
    expect((await decide(rows)).transforms).toEqual([])
  })

  test.each([1, 0.4])(
    'lack a column that is filled only after the outcome, for %d of those rows',
    async (share) => {
      const rows = times(800, normal).map((x) => {
        const left = happens(x - 1)
        return [x, left && random() < share ? 'price' : '', yesOrNo(left)]
      })
      const { features, described } = await decide(rows)
      expect(features).toEqual(['k1'])
      expect(described[0]).toMatchObject({ code: 'leak', remedies: [{ change: { features: ['k1', 'k2'] } }] })
    }
  )

  test('lack a column that is filled only where an amount is not 0', async () => {
    const rows = times(600, () => random() < 0.3).map((claimed) => [
      normal(),
      claimed ? 'storm' : '',
      claimed ? 100 + 900 * random() : 0
    ])
    expect((await decide(rows)).features).toEqual(['k1'])
  })

  test('keep a measurement that decides the class', async () => {
    const rows = times(400, (at) => [(at % 2 ? 4 : -4) + normal(), normal(), yesOrNo(at % 2 === 1)])
    expect((await decide(rows)).features).toEqual(['k1', 'k2'])
  })

  test('keep a sorted first column that is a measurement, and not one that numbers a file sorted by class', async () => {
    let value = 0
    const rising = times(300, () => (value += 1 + below(1000)))
    expect((await decide(rising.map((miles) => [miles, normal(), miles / 1e4 + normal()]))).features).toEqual(
      ['k1', 'k2']
    )
    expect((await decide(rising.map((id, at) => [id, normal(), yesOrNo(at < 150)]))).features).toEqual(['k2'])
  })

  test('read a code as a category, even beside a far stronger column, and an age as a number', async () => {
    const codes = times(50, () => [10_001 + below(89_000), 10 * normal()])
    const rows = times(1500, () => codes[below(50)]).map(([code, effect]) => {
      const area = 100 * normal()
      const age = 18 + below(60)
      return [code, area, age, effect + area + age / 2 + 3 * normal()]
    })
    const { transforms, table, fit } = await decide(rows, { kernel: 'linear' })
    expect(transforms).toEqual([{ column: 'k1', kind: 'levels' }])
    expect((await evaluateModel(table, await fit())).scores.holdout!.rmse).toBeLessThan(7)
  })

  test('use a date by the parts that matter, and lack one that says nothing', async () => {
    const rows = times(500, (at) => [day(at), day(-below(9000)), normal(), (at % 7 < 2 ? 3 : 0) + normal()])
    expect(await decide(rows)).toMatchObject({
      features: ['k1', 'k3'],
      transforms: [{ column: 'k1', kind: 'weekday' }]
    })
  })

  test('lack prose that says nothing, so that the kernel stays RBF', async () => {
    const words = 'the a parcel came late early well badly and was left with our door box today again'.split(
      ' '
    )
    const rows = times(500, normal).map((x) => [
      times(12, () => words[below(words.length)]).join(' '),
      x,
      yesOrNo(x + normal() > 0)
    ])
    expect(await decide(rows)).toMatchObject({ features: ['k2'], kernel: 'rbf' })
  })
})

describe('classes', () => {
  const classes = (intercept: number, slope = 1) =>
    times(2000, normal).map((x) => [x, normal(), yesOrNo(happens(intercept + slope * x))])

  test('that are even, or well apart, get the plain SVM', async () => {
    const plain = {
      loss: 'hinge',
      kernel: 'rbf',
      cost: 1,
      classWeights: 'equal',
      goal: 'accuracy',
      refit: true
    }
    expect(await decide(classes(0))).toMatchObject(plain)
    expect(
      (await completeSettings(sampleTable('breast-cancer'), { target: 'diagnosis' }, unattended)).settings
    ).toMatchObject(plain)
  })

  test('with a rare one count alike, unless the user says otherwise', async () => {
    const rare = classes(-3.6)
    expect(await decide(rare)).toMatchObject({ classWeights: 'balanced', goal: 'balancedAccuracy' })
    expect(await decide(rare, { goal: 'accuracy' })).toMatchObject({
      classWeights: 'equal',
      goal: 'accuracy'
    })
    expect(await decide(rare, { classWeights: 'equal', loss: 'hinge' })).toMatchObject({
      classWeights: 'equal',
      loss: 'hinge'
    })
  })

  test('that are noisy and uneven are ranked, and both are predicted', async () => {
    const { loss, table, fit, decided } = await decide(classes(-1.8, 0.6), { kernel: 'linear' })
    const model = await fit()
    const { holdout, crossValidation } = (await evaluateModel(table, model)).scores
    expect([loss, model.warnings.map(({ code }) => code)]).toEqual(['squared', ['moved-threshold']])
    for (const scores of [holdout!, crossValidation!]) {
      expect(scores.rocAuc).toBeGreaterThan(0.6)
      expect(scores.classes[1].precision).toBeGreaterThan(0.2)
    }
    const options = { ...defaultSearchOptions, costs: [1e-7, 1], gammas: [1e-3, 0.1, 30] }
    const { best } = await tune(table, { ...decided.settings, kernel: 'rbf' }, options, {
      engine: localEngine,
      work: unattended
    })
    expect(best.rocAuc).toBeGreaterThan(0.6)
  })

  test('that the features say nothing of keep the usual threshold', async () => {
    expect((await (await decide(classes(-1.8, 0), { kernel: 'linear' })).fit()).threshold).toBe(0)
  })

  test.each([
    ['Y', 'N'],
    ['oui', 'non'],
    ['T', 'F']
  ])('have %s as the positive one, though it is the commoner', async (yes, no) => {
    expect((await decide(times(100, (at) => [normal(), at % 4 ? yes : no]))).positive).toBe(yes)
  })

  test('that are numbered in no order stay classes, and a count is a number', async () => {
    const centres = times(6, () => times(5, normal))
    expect(
      (await decide(times(600, (at) => [...centres[at % 6].map((x) => x + normal()), at % 6]))).task
    ).toBe('classify')
    const counts = times(600, normal).map((x) => [
      x,
      normal(),
      times(8, () => happens(x - 1)).filter(Boolean).length
    ])
    expect(await decide(counts)).toMatchObject({ task: 'regress', loss: 'squared' })
    expect((await decide(counts, { task: 'classify' })).task).toBe('classify')
    expect((await decide(counts, { kernel: 'sigmoid' })).loss).toBe('hinge')
  })

  test('that are a rating stay a number when each subject has several alike rows', async () => {
    const subjects = times(100, () => ({ traits: times(4, normal), rating: 1 + below(10) }))
    const visits = times(500, (at) => {
      const { traits, rating } = subjects[at % 100]
      return [`P${at % 100}`, ...traits.map((trait) => trait + 0.02 * normal()), rating]
    })
    expect((await decide(visits)).task).toBe('regress')
  })
})

describe('a number', () => {
  /** The predictions for new rows, and their total as a share of the true one. */
  async function predicted(row: () => number[], choices: Partial<Choices> = {}) {
    const model = await (await decide(times(3000, row), choices)).fit()
    const fresh = times(6000, row)
    const { values } = (await predictRows(
      model,
      await tableFrom(fresh),
      allRows(6000),
      unattended
    )) as NumberPredictions
    return { values, share: meanOf(values) / meanOf(fresh.map((cells) => cells.at(-1)!)) }
  }

  test.each(['rbf', 'linear'] as const)(
    'that is mostly 0 adds up and is never negative, with the %s kernel',
    async (kernel) => {
      const spending = () =>
        ((x) => [x, normal(), happens(1.5 * x - 2.5) ? 100 + 200 * random() : 0])(normal())
      const { values, share } = await predicted(spending, { kernel })
      expect(Math.abs(share - 1)).toBeLessThan(0.12)
      expect(Math.min(...values)).toBe(0)
    }
  )

  test('that is logged adds up, unless the goal is the median', async () => {
    const cost = () => ((x) => [x, Math.exp(6 + 0.6 * x + normal())])(normal())
    const logged: Partial<Choices> = { kernel: 'linear', transforms: [{ column: 'y', kind: 'log' }] }
    expect(Math.abs((await predicted(cost, logged)).share - 1)).toBeLessThan(0.1)
    expect((await predicted(cost, { ...logged, goal: 'mae' })).share).toBeLessThan(0.7)
  })

  test('with one mistyped value is fitted and scored without it, but a long tail is kept', async () => {
    const rows = times(500, normal).map((x, at) => [x, at === 77 ? 15_731 : 150 + 20 * x + 5 * normal()])
    const { described, table, fit } = await decide(rows)
    expect(described[0].message).toMatch(/^Row 78 is left out .* 15,731/)
    expect((await evaluateModel(table, await fit())).scores.crossValidation!.rmse).toBeLessThan(6)
    const tail = times(500, (at) => [normal(), at === 77 ? Math.exp(8) : Math.exp(Math.min(6, 2 * normal()))])
    expect((await decide(tail)).extremes).toBe('keep')
  })

  test('gets the textbook SVM from the hinge loss', async () => {
    const rows = times(200, (at) => [normal(), at === 7 ? 1e6 : Math.max(0, normal())])
    expect(await decide(rows, { loss: 'hinge' })).toMatchObject({
      extremes: 'keep',
      floor: 'none',
      total: 'free'
    })
  })
})

test('the model has learnt from all rows, and keeps the scores of the fit that had not', async () => {
  const rows = times(300, normal).map((x) => [x, yesOrNo(happens(2 * x))])
  const refitted = await decide(rows)
  const split = await decide(rows, { refit: false })
  const final = await refitted.fit()
  const tested = await split.fit()
  expect([final.data.trainingRows.length, tested.data.trainingRows.length]).toEqual([300, 240])
  const before = (await evaluateModel(split.table, tested)).scores.holdout
  expect((await evaluateModel(refitted.table, final)).scores.holdout).toEqual({
    ...before,
    beforeRefit: true
  })
  expect((await decide(rows, { sampleRows: 50 })).refit).toBe(false)
})

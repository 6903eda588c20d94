import { describe, expect, it } from 'vitest'
import { describeReason } from '#presentation/reasons'
import { seededRandom } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import type { Model } from '../pipeline/model'
import { fit, tableOf } from '../pipeline/testing/tables'
import type { FitSettings } from '../settings/settings'
import { kernelKinds } from '../svm/kernel'
import { allRows, columnNamed, type Table } from '../table/table'
import { featureValueAt } from '../view/slice'
import { unattended } from '../work'
import { explain } from './explain'
import { linearWeights } from './linear-weights'
import { reasonsFor } from './reasons'

const random = seededRandom(3)
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
const rows = Array.from({ length: 600 }, () => {
  const debt = normal()
  const visits = normal()
  const noise = normal()
  const plan = random() < 0.6 ? 'monthly' : 'yearly'
  const risk = 2 * debt - visits + (plan === 'monthly' ? 2 : -2) + 0.3 * normal()
  const grade = risk < -1 ? 'low' : risk < 2 ? 'middle' : 'top'
  const colour = 'rgb'[Math.floor(3 * random())]
  return {
    debt,
    visits,
    noise,
    plan,
    colour,
    risk,
    left: risk > 0 ? 'yes' : 'no',
    grade,
    cost: Math.exp(risk / 3)
  }
})
const table = tableOf(
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name as 'debt'])]))
)
const features = ['debt', 'visits', 'noise', 'plan', 'colour']
const fitted = (target: string, settings: Partial<FitSettings> = {}) =>
  fit(table, target, { features, ...settings })
const recordAt = (row: number) => features.map((name) => featureValueAt(columnNamed(table, name), row))
const partsOf = (model: Model, record: (string | number | null)[]) =>
  Object.fromEntries(explain(model, record).shares.reasons.map(({ feature, part }) => [feature.name, part]))
const worded = async (model: Model, fresh: Table, most = 3) =>
  (
    await reasonsFor(model, { table: fresh, rows: allRows(fresh.rowCount) }, { maxReasons: most }, unattended)
  ).map((reasons) => reasons.map(describeReason))

it('gives a linear model’s exact reasons: weight × (value − typical value)', async () => {
  const model = await fitted('risk', { kernel: 'linear' })
  const weights = linearWeights(model, model.svm.machines[0])!.terms
  const weight = (name: string) => weights.find((term) => term.name === name)!.original
  const debt = model.preparation.features[0]
  const plan = model.preparation.features[3]
  if (debt.type !== 'number' || plan.type !== 'category') throw new Error('Other features were expected')
  const parts = partsOf(model, [1.5, 0, 0, 'monthly', 'r'])
  expect(parts.debt).toBeCloseTo(weight('debt') * (1.5 - meanOf(debt.deciles.slice(1, 10))), 10)
  expect(parts.plan).toBeCloseTo(plan.shares[1] * (weight('plan = monthly') - weight('plan = yearly')), 10)
})

describe.each(kernelKinds)('with the %s kernel', (kernel) => {
  const gamma = kernel === 'sigmoid' ? 0.02 : null

  it('a column of noise gets nearly nothing, and the others what they truly add', async () => {
    const model = await fitted('risk', { kernel, gamma, cost: kernel === 'polynomial' ? 1 : 10 })
    const all = rows.slice(0, 150).map((_, row) => partsOf(model, recordAt(row)))
    const size = (name: string) => meanOf(all.map((parts) => Math.abs(parts[name])))
    expect(Math.max(size('noise'), size('colour'))).toBeLessThan(0.06 * size('debt'))
    expect(meanOf(all.map(({ debt }, row) => Math.abs(debt - 2 * rows[row].debt)))).toBeLessThan(0.2)
    expect(meanOf(all.map(({ visits }, row) => Math.abs(visits + rows[row].visits)))).toBeLessThan(0.2)
  })

  it('reasons push towards the prediction, and the commonest level can be one', async () => {
    const fresh = tableOf({
      debt: [2.2, 0, -2],
      visits: [0, 0, 0],
      noise: [1.5, -1.5, 0],
      plan: ['yearly', 'monthly', 'monthly'],
      colour: ['r', 'g', 'b']
    })
    expect(await worded(await fitted('left', { kernel, gamma }), fresh, 1)).toEqual([
      ['debt = 2.2 (high)'],
      ['plan = monthly'],
      ['debt = −2 (low)']
    ])
  })
})

it.each<[string, Partial<FitSettings>]>([
  ['grade', { kernel: 'laplace', scaleRounds: 1, probability: true }],
  ['grade', { kernel: 'learnt', kernelSteps: 20, loss: 'squared' }],
  ['cost', { transforms: [{ column: 'cost', kind: 'log' }] }],
  ['left', { cost: 100, transforms: [{ column: 'debt', kind: 'ramps', knots: 8 }] }],
  ['', { task: 'outliers', folds: 0 }]
])(
  'the parts add up to the score for “%s” with %j, and debt leads a row that is deep in it',
  async (target, settings) => {
    const model = await fitted(target, settings)
    for (const record of [recordAt(0), [null, 1e6, null, 'weekly', null]]) {
      const { typical, reasons, score } = explain(model, record).shares
      expect(reasons.reduce((sum, { part }) => sum + part, typical)).toBeCloseTo(score, 9)
    }
    const { reasons } = explain(model, [2.8, 0, 0, 'yearly', 'r']).shares
    expect(reasons.toSorted((a, b) => b.part - a.part)[0].feature.name).toBe('debt')
  }
)

it('names a date’s weekday where that is what counts', async () => {
  const days = Float64Array.from({ length: 400 }, (_, day) => 17000 + day)
  const sold = tableOf({ sold: Array.from(days, (day) => ((day + 3) % 7 === 6 ? 30 : 10) + normal()) })
  const dated: Table = {
    ...sold,
    columns: [...sold.columns, { name: 'day', type: 'date', values: days, hasTime: false, dateOrder: 'ymd' }]
  }
  const transforms = (['trend', 'weekday'] as const).map((kind) => ({ column: 'day', kind }))
  expect((await worded(await fit(dated, 'sold', { transforms }), dated))[1]).toEqual([
    'day = 2016-07-19 (Tuesday)'
  ])
})

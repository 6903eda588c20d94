import { expect, it } from 'vitest'
import { describeProxies, describeDirection, effectName, effectSubject } from '#presentation/effects'
import { seededRandom } from '../numeric/random'
import { predictRows } from '../pipeline/predict'
import { fit, sampleTable, tableOf } from '../pipeline/testing/tables'
import type { FitSettings } from '../settings/settings'
import type { Table } from '../table/table'
import { readTarget, testPredictionsOf } from '../tasks/tasks'
import { unattended } from '../work'
import { directionOf } from './effect-direction'
import { measureEffects } from './effects'

const random = seededRandom(4)
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
const tableFrom = (row: () => Record<string, number | string>) => {
  const rows = Array.from({ length: 1200 }, row)
  return tableOf(
    Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((cells) => cells[name])]))
  )
}

async function effectsOf(table: Table, name: string, settings: Partial<FitSettings> = {}) {
  const model = await fit(table, name, settings)
  const target = readTarget(table, model.settings)
  const rows = model.data.holdoutRows
  const tested =
    rows.length > 0
      ? testPredictionsOf(target, rows, await predictRows(model, table, rows, unattended))
      : null
  return measureEffects({ model, table, target }, { names: model.settings.features, tested }, unattended)
}

it('recovers each column’s own curve, in the target’s units', async () => {
  const table = tableFrom(() => {
    const up = random()
    const down = random()
    const hump = 2 * random() - 1
    const plan = random() < 0.5 ? 'a' : 'b'
    return {
      up,
      down,
      hump,
      plan,
      y: 100 + 40 * up - 20 * down - 30 * hump ** 2 + (plan === 'b' ? 10 : 0) + normal()
    }
  })
  const effects = await effectsOf(table, 'y', { cost: 10, epsilon: 0.02 })
  expect(effects.map((effect) => directionOf(effect).shape)).toEqual(['rises', 'falls', 'peaks', 'levels'])
  const [{ values, lines, shares, histogram }, , , plan] = effects
  const rise = (line: number[]) => line.at(-1)! - line[0]
  expect(rise(lines[0].predicted) / rise(values as number[])).toBeCloseTo(40, -0.5)
  expect(rise(plan.lines[0].predicted)).toBeCloseTo(10, 0)
  expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(1)
  expect(histogram.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(0.95, 1)
  expect(describeDirection(plan)).toMatch(/^is highest for b \(1\d\d\), lowest for a \((9|10)\d/)
  expect(effects.map(describeProxies)).toEqual([null, null, null, null])
})

it('says when another column is a proxy for one, and gives chances for a model without them', async () => {
  const table = tableFrom(() => {
    const tenure = Math.floor(72 * random())
    const contract = tenure + 8 * normal() < 36 ? 'monthly' : 'yearly'
    return { tenure, contract, noise: normal(), left: tenure + 15 * normal() < 25 ? 'yes' : 'no' }
  })
  const [tenure, contract, noise] = await effectsOf(table, 'left', { kernel: 'linear', holdout: 0.3 })
  expect(`${effectSubject(tenure)} ${describeDirection(tenure)}`).toMatch(
    /^chance of left = yes falls as tenure grows, from [89]\d% at \d to /
  )
  expect(describeProxies(contract)).toMatch(
    /: [56]\d% for monthly, against \d+% for yearly. But tenure says much the same/
  )
  expect([describeProxies(tenure), noise.proxies]).toEqual([null, []])
})

it('leads with the class that moves most, among many', async () => {
  const [flipper] = await effectsOf(sampleTable('penguins'), 'species', { features: ['flipper_length_mm'] })
  expect([flipper.measure, flipper.lines.length]).toEqual(['share', 3])
  expect(flipper.lines.find(({ label }) => label === 'Gentoo')!.predicted.at(-1)).toBe(1)
})

it('measures a date’s trend and its weekday apart, and a rare value among zeros', async () => {
  const days = Float64Array.from({ length: 700 }, (_, day) => 17000 + day)
  const gain = Array.from(days, (day) => (day % 25 === 0 ? day - 16990 : 0))
  const plain = tableOf({
    gain,
    sold: Array.from(days, (day) => ((day + 3) % 7 === 6 ? 30 : 10) + day / 100)
  })
  const date = { name: 'day', type: 'date', values: days, hasTime: false, dateOrder: 'ymd' } as const
  const transforms = (['trend', 'weekday'] as const).map((kind) => ({ column: 'day', kind }))
  const effects = await effectsOf({ ...plain, columns: [...plain.columns, date] }, 'sold', {
    transforms,
    kernel: 'linear'
  })
  expect(effects.map(effectName)).toEqual(['gain', 'day', 'day (weekday)'])
  expect(effects[0].values.length).toBeGreaterThan(5)
  expect(describeDirection(effects[1])).toMatch(/^rises over time/)
  expect(describeDirection(effects[2])).toMatch(/^is highest for Sunday/)
})

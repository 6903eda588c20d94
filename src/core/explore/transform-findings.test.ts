import { expect, test } from 'vitest'
import { seededRandom } from '../numeric/random'
import { tableOf } from '../pipeline/testing/tables'
import { defaultSettings } from '../settings/settings'
import { unattended } from '../work'
import { trainingRowsOf } from './explored-rows'
import { dateTransforms, transformFindings } from './transform-findings'

test('long tails, numbered codes and many levels are offered their transforms, and plain columns none', async () => {
  const random = seededRandom(1)
  const each = <Value>(make: () => Value) => Array.from({ length: 1000 }, make)
  const tailed = () => Math.exp(3 * (random() + random() + random()))
  const table = tableOf({
    even: each(random),
    income: each(tailed),
    change: each(() => tailed() - 50),
    'Post code': each(() => 1000 + Math.floor(random() * 400)),
    shop: each(() => `shop ${Math.floor(random() * 150)}`),
    claim: each(tailed)
  })
  const findings = await transformFindings(
    trainingRowsOf(table, { ...defaultSettings, target: 'claim' }),
    unattended
  )
  expect(
    findings.map(({ code, transforms }) => [
      code,
      ...transforms.map(({ column, kind }) => `${column}=${kind}`)
    ])
  ).toEqual([
    ['long-tail', 'income=log'],
    ['long-tailed-target', 'claim=log'],
    ['numbered-levels', 'Post code=means'],
    ['many-levels', 'shop=means']
  ])
})

test.each([
  [1, 800, 'trend,weekday,month'],
  [7, 30, 'trend'],
  [1 / 24, 1000, 'trend,weekday,hour']
])('dates %f days apart, %i of them, are offered %s', (step, length, kinds) => {
  const values = Float64Array.from({ length }, (_, at) => 19_000 + at * step)
  expect(
    dateTransforms({ name: 'day', type: 'date', values, hasTime: step < 1 })
      .map(({ kind }) => kind)
      .join()
  ).toBe(kinds)
})

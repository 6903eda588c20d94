import { expect, test } from 'vitest'
import { differencesAmong } from '../evaluate/comparability'
import { withFormulas } from '../formulas/compute'
import { completeSettings } from '#operations/complete-settings'
import { unattended } from '../work'
import { modelFacts } from './facts'
import { fit, noisyTable, tableOf } from './testing/tables'

const plain = noisyTable(40, 1)
const table = withFormulas(plain, [
  { name: 'sum', text: 'a + b' },
  { name: 'twice', text: 'sum * 2' },
  { name: 'big', text: 'sum > 1.5' }
])

test('a feature computed from the target is refused, through other formulas too', async () => {
  await expect(fit(table, 'a', { features: ['twice'] })).rejects.toThrow(
    /“twice” is computed from the target/
  )
})

test('a computed target may have some of its inputs as features, but not all', async () => {
  expect((await completeSettings(table, { target: 'big' }, unattended)).settings.features).toEqual(['y'])
  await fit(table, 'big', { features: ['a', 'y'] })
  for (const features of [['a', 'b'], ['sum']])
    await expect(fit(table, 'big', { features })).rejects.toThrow(/only learn its formula/)
})

test('models with and without a formula are alike, unless their targets are computed differently', async () => {
  const facts = async (...given: Parameters<typeof fit>) => modelFacts(await fit(...given))
  expect(
    differencesAmong([await facts(plain, 'y'), await facts(table, 'y', { features: ['twice'] })])
  ).toEqual([])
  const other = withFormulas(plain, [
    { name: 'sum', text: 'a + 2 * b' },
    { name: 'twice', text: 'sum * 2' }
  ])
  const features = ['y']
  expect(
    differencesAmong([await facts(table, 'twice', { features }), await facts(other, 'twice', { features })])
  ).toEqual(['targets'])
})

test('negative predictions of a target that never is are named, and the remedy ends them', async () => {
  const x = Array.from({ length: 60 }, (_, at) => at / 10)
  const salaries = tableOf({ x, y: x.map(Math.exp) })
  const { warnings } = await fit(salaries, 'y', { kernel: 'linear' })
  const [remedy] = warnings.find(({ code }) => code === 'negative-predictions')!.remedies!
  expect(
    (await fit(salaries, 'y', { kernel: 'linear', ...remedy.change })).warnings.map(({ code }) => code)
  ).not.toContain('negative-predictions')
})

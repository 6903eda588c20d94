import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sampleTable } from '../pipeline/testing/tables'
import { conflictIn, defaultSettings, type FitSettings, settingsKey } from '../settings/settings'
import { kernelKinds } from '../svm/kernel'
import { unattended } from '../work'
import { type Choices, decideSettings } from './decide'
import { inferChoices, editChoices } from './edit-choices'
import { profileTable } from './profile'

const table = sampleTable('penguins')
const names = table.columns.map(({ name }) => name)
const bill = 'bill_length_mm'
const depth = 'bill_depth_mm'
const mass = 'body_mass_g'
const profileOf = (choices: Choices) => profileTable(table, choices, unattended)

/** The settings after these changes in the window, from a start with the sex as the target. */
async function after(initial: Partial<FitSettings>, ...changes: Partial<FitSettings>[]) {
  let edited = { choices: { target: 'sex', ...initial } as Choices, displaced: [] as string[] }
  for (const change of changes) edited = editChoices(await profileOf(edited.choices), edited, change)
  return decideSettings(await profileOf(edited.choices), edited.choices).settings
}

test('a new target drops what was said of the old one, and gets its own defaults', async () => {
  const said = { positive: 'male', classWeights: 'balanced', threshold: 0.3, cost: 5 } as const
  expect(await after(said, { target: mass })).toEqual(await after({ target: mass, cost: 5 }))
  expect(await after(said, { target: 'sex' })).toMatchObject(said)
})

test('a default follows the choices that it depends on, and a choice does not', async () => {
  expect(await after({ target: mass })).toMatchObject({ goal: 'rmse', loss: 'squared' })
  expect((await after({ target: mass }, { goal: 'mae' })).loss).toBe('hinge')
  expect((await after({ target: mass }, { loss: 'squared' }, { goal: 'mae' })).loss).toBe('squared')
  expect((await after({}, { goal: 'balancedAccuracy' })).classWeights).toBe('balanced')
  expect((await after({}, { goal: 'balancedAccuracy' }, { goal: 'accuracy' })).classWeights).toBe('equal')
})

test('features chosen by hand do not gain the old target, and regain one that was the target', async () => {
  expect((await after({}, { target: bill })).features).toContain('sex')
  expect((await after({ features: [bill, depth] }, { target: bill })).features).toEqual([depth])
  expect((await after({ features: [bill, depth] }, { target: bill }, { target: 'sex' })).features).toEqual([
    bill,
    depth
  ])
})

test.each([{}, { features: ['island', bill, 'year'] }])(
  'the column that splits the rows is no feature for as long as it does, from %o',
  async (initial) => {
    const by = (column: string) => ({ split: { by: 'group' as const, column } })
    expect((await after(initial, by('island'))).features).not.toContain('island')
    expect((await after(initial, by('island'), by('year'))).features).toContain('island')
    expect(await after(initial, by('island'), by('year'), { split: { by: 'random' } })).toEqual(
      await after(initial)
    )
    expect(
      (await after(initial, by('island'), { features: [bill, 'island'] }, { cost: 2 })).features
    ).toEqual(['island', bill])
  }
)

test('the constant and the primal solver go with their kernel, and SMO stays', async () => {
  expect((await after({ kernel: 'sigmoid', coef0: 2 }, { kernel: 'polynomial' })).coef0).toBeNull()
  expect((await after({ kernel: 'linear', solver: 'primal' }, { kernel: 'rbf' })).solver).toBe('auto')
  expect((await after({ solver: 'dual' }, { kernel: 'linear' })).solver).toBe('dual')
})

test('a threshold on the score goes with its fit, and one on the probability stays', async () => {
  for (const change of [{ cost: 2 }, { kernel: 'linear' as const }, { features: [bill] }, { seed: 2 }]) {
    expect((await after({ threshold: 0.3 }, change)).threshold).toBeNull()
    expect((await after({ threshold: 0.3, probability: true }, change)).threshold).toBe(0.3)
  }
  expect((await after({ threshold: 0.3 }, { refit: false })).threshold).toBe(0.3)
})

test('no other change undoes the choice of a refit', async () => {
  expect((await after({ target: mass }, { interval: 0.9 })).refit).toBe(true)
  expect((await after({}, { refit: false }, { cost: 2 })).refit).toBe(false)
})

test('the search for unusual rows can be taken up and left', async () => {
  const searching = { task: 'outliers', target: '' } as const
  expect(await after({ kernel: 'linear' }, searching)).toMatchObject({
    features: names,
    kernel: 'rbf',
    holdout: 0,
    folds: 0,
    nu: 0.05
  })
  expect(await after({ kernel: 'linear' }, searching, { target: 'sex', task: null })).toEqual(await after({}))
})

const anyChanges = fc.array(
  fc.constantFrom<Partial<FitSettings>>(
    ...kernelKinds.map((kernel) => ({ kernel })),
    ...[mass, 'sex', 'species'].map((target) => ({ target })),
    { kernel: 'linear', solver: 'primal' },
    { probability: true },
    { probability: false, threshold: -2 },
    { features: [bill, mass] },
    { transforms: [{ column: bill, kind: 'log' }] },
    { loss: 'hinge' },
    { classWeights: 'balanced' }
  )
)

test('no run of changes leaves settings that contradict each other', () =>
  fc.assert(
    fc.asyncProperty(anyChanges, async (changes) => {
      const settings = await after({}, ...changes)
      expect(conflictIn(settings)).toBeNull()
      expect(settings.features).not.toContain(settings.target)
    }),
    { seed: 1, numRuns: 60 }
  ))

test('a model’s settings are taken up exactly, with its defaults left open', async () => {
  const tuned = await after({ target: mass, cost: 7 })
  expect(inferChoices(await profileOf(tuned), tuned)).toEqual({ target: mass, cost: 7 })
  await fc.assert(
    fc.asyncProperty(anyChanges, async (changes) => {
      const settings = await after({}, ...changes)
      expect(await after(inferChoices(await profileOf(settings), settings))).toEqual(settings)
    }),
    { seed: 2, numRuns: 40 }
  )
})

test('a key ignores the order of fields, and the settings that are free', () => {
  const grouped = { ...defaultSettings, split: { by: 'group', column: 'a' } } as const
  expect(settingsKey(grouped)).toBe(settingsKey({ ...defaultSettings, split: { column: 'a', by: 'group' } }))
  expect(settingsKey(grouped)).not.toBe(settingsKey(defaultSettings))
  expect(settingsKey(grouped, ['split'])).toBe(settingsKey(defaultSettings, ['split']))
})

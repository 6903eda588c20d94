import fc from 'fast-check'
import { expect, test } from 'vitest'
import { kernelKinds } from '../svm/kernel'
import { type EditedSettings, editSettings } from './change'
import { conflictIn, defaultSettings, type FitSettings, settingsKey } from './settings'

const columns = ['id', 'a', 'b', 'c', 'y'].map((name) => ({
  name,
  exclusion: name === 'id' ? ('identifier' as const) : null
}))
const start = { ...defaultSettings, target: 'y', features: ['a', 'b', 'c'] }
const after = (given: Partial<FitSettings>, ...changes: Partial<FitSettings>[]) =>
  changes.reduce<EditedSettings>((edited, change) => editSettings(edited, change, columns), {
    settings: { ...start, ...given },
    displaced: []
  }).settings

test('a new target drops what was said of the old one', () => {
  const said = {
    task: 'classify',
    positive: 'yes',
    classWeights: 'balanced',
    threshold: 0.3,
    cost: 5
  } as const
  expect(after(said, { target: 'a' })).toEqual({ ...start, cost: 5, target: 'a', features: ['b', 'c', 'y'] })
  expect(after(said, { target: 'y' })).toEqual({ ...start, ...said })
  expect(after(said, { target: 'a', task: 'regress' }).task).toBe('regress')
})

test('features chosen by hand do not gain the old target, and regain one that was the target', () => {
  expect(after({ features: ['a', 'b'] }, { target: 'a' }).features).toEqual(['b'])
  expect(after({ features: ['a', 'b'] }, { target: 'a' }, { target: 'y' }).features).toEqual(['a', 'b'])
})

test('the column that splits the rows is no feature for as long as it does', () => {
  const by = (column: string) => ({ split: { by: 'group' as const, column } })
  expect(after({}, by('a')).features).toEqual(['b', 'c'])
  expect(after({}, by('a'), by('b')).features).toEqual(['a', 'c'])
  expect(after({}, by('a'), by('id'), { split: { by: 'random' } }).features).toEqual(start.features)
  expect(after({}, by('a'), { features: ['c', 'a'] }, { cost: 2 }).features).toEqual(['a', 'c'])
})

test('the constant and the primal solver go with their kernel, and SMO stays', () => {
  expect(after({ kernel: 'sigmoid', coef0: 2 }, { kernel: 'polynomial' }).coef0).toBeNull()
  expect(after({ kernel: 'linear', solver: 'primal' }, { kernel: 'rbf' }).solver).toBe('auto')
  expect(after({ solver: 'dual' }, { kernel: 'linear' }).solver).toBe('dual')
})

test('a threshold on the score goes with its fit, and one on the probability stays', () => {
  for (const change of [{ cost: 2 }, { kernel: 'linear' as const }, { features: ['a'] }, { seed: 2 }]) {
    expect(after({ threshold: 0.3 }, change).threshold).toBeNull()
    expect(after({ threshold: 0.3, probability: true }, change).threshold).toBe(0.3)
  }
  expect(after({ threshold: 0.3 }, { refit: true }).threshold).toBe(0.3)
})

test('any other change ends a refit on all rows', () => {
  expect(after({}, { refit: true }).refit).toBe(true)
  expect(after({}, { refit: true }, { cost: 2 }).refit).toBe(false)
})

test('no run of changes leaves settings that contradict each other', () => {
  const change = fc.constantFrom<Partial<FitSettings>>(
    ...kernelKinds.map((kernel) => ({ kernel })),
    ...['a', 'y'].map((target) => ({ target })),
    { kernel: 'linear', solver: 'primal' },
    { probability: true },
    { probability: false, threshold: -2 }
  )
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      const settings = after({}, ...changes)
      expect(conflictIn(settings)).toBeNull()
      expect(settings.features).not.toContain(settings.target)
    }),
    { seed: 1 }
  )
})

test('a key ignores the order of fields, and the settings that are free', () => {
  const grouped = { ...start, split: { by: 'group', column: 'a' } } as const
  expect(settingsKey(grouped)).toBe(settingsKey({ ...start, split: { column: 'a', by: 'group' } }))
  expect(settingsKey(grouped)).not.toBe(settingsKey(start))
  expect(settingsKey(grouped, ['split'])).toBe(settingsKey(start, ['split']))
})

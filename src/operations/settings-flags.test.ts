import { expect, test } from 'vitest'
import { defaultSettings, type FitSettings } from '#core/settings/settings'
import { settingFlags } from './settings-flags'

function read(name: string, text: string) {
  return settingFlags.find((flag) => flag.name === name)!.read(text)
}

test('settings survive being written as flags and read back', () => {
  const settings: FitSettings = {
    ...defaultSettings,
    target: '-odd, name',
    features: ['a,b', 'say "hi"', ' padded ', '--x'],
    transforms: [
      { column: 'a=b', kind: 'clip' },
      { column: 'a=b', kind: 'ramps', knots: 12 },
      { column: 'c', kind: 'means' },
      {
        column: 'c',
        kind: 'merge',
        groups: [
          ['x+y', 'a=rank'],
          ['1,2', '10:30']
        ]
      },
      { column: 'd', kind: 'order', levels: ['<=5', '5+'] }
    ],
    task: 'classify',
    kernel: 'polynomial',
    cost: 'hard',
    gamma: 1e-7,
    coef0: -1,
    classWeights: [{ name: '<=50K, maybe', weight: 2.5 }],
    probability: true,
    split: { by: 'time', column: 'when' }
  }
  const changes = settingFlags
    .filter(({ write }) => write(settings) !== null)
    .map((flag) => flag.read(...[flag.write(settings)].flat().map(String)))
  expect(Object.assign({ ...defaultSettings }, ...changes)).toEqual(settings)
})

test('a list forgives spaces after its commas', () => {
  expect(read('--features', 'a, b c,d')).toEqual({ features: ['a', 'b c', 'd'] })
  expect(read('--features', 'a, "b, c" , d')).toEqual({ features: ['a', 'b, c', 'd'] })
})

test.each([
  ['-C', 'NaN'],
  ['-C', ''],
  ['--gamma', '0x10'],
  ['--kernel', 'gauss'],
  ['--class-weight', 'heavy'],
  ['--transform', 'income'],
  ['--transform', 'income=ramps:many']
])('%s refuses “%s” by name', (name, text) => expect(() => read(name, text)).toThrow(`${name} takes`))

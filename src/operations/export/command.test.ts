import { Command } from 'commander'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { defaultSettings, type FitSettings, fitSettingsSchema } from '#core/settings/settings'
import { fit, noisyTable } from '#core/pipeline/testing/tables'
import type { ModelDocument } from '#files/model-file/document'
import { addFitFlags, readChoices } from '../../cli/fit-flags'
import { readOptionsFrom } from '../../cli/read-flags'
import { readFormula } from '../formula-flag'
import { trainArguments, trainCommand } from './command'

const model = await fit(noisyTable(20, 1), 'y')
const source = { fileName: 'data.csv', options: {}, subset: false }
const documentWith = (settings: Partial<FitSettings>, more: Partial<ModelDocument> = {}): ModelDocument => ({
  name: '',
  notes: '',
  source,
  ...more,
  model: { ...model, settings: { ...model.settings, ...settings } }
})

function parsed(document: ModelDocument) {
  const command = addFitFlags(new Command().exitOverride()).parse(trainArguments(document).slice(1), {
    from: 'user'
  })
  return {
    file: command.args[0],
    settings: { ...defaultSettings, ...readChoices(command.opts()) },
    options: readOptionsFrom(command.opts())
  }
}

const unusual: Omit<FitSettings, 'tuned'> = {
  target: '--y',
  features: ['a,b', '"c"', '-d'],
  select: { method: 'eliminate', count: 2 },
  transforms: [
    { column: '-d', kind: 'rank' },
    { column: '-d', kind: 'ramps', knots: 4 }
  ],
  task: 'classify',
  positive: '-1',
  actionCost: 2.5,
  benefit: 200,
  benefitBy: '-size',
  costBy: 'miles, driven',
  successRate: 0.3,
  capacity: 500,
  population: 9000,
  scaleRounds: 2,
  kernelSteps: 40,
  basis: null,
  loss: 'hinge',
  extremes: 'omit',
  floor: 'zero',
  total: 'match',
  goal: 'averagePrecision',
  kernel: 'polynomial',
  cost: 1 / 3,
  gamma: 1e-7,
  degree: 5,
  coef0: -0.5,
  epsilon: 0,
  nu: 0.25,
  weightBy: '-w',
  classScores: true,
  classWeights: [{ name: '-a=1, "b"', weight: 2.5 }],
  probability: true,
  labelBy: 'likeliest',
  interval: 0.9,
  threshold: 0.1 + 0.2,
  scale: 'minmax',
  solver: 'dual',
  tolerance: 1e-5,
  timeLimitSeconds: 90,
  sampleRows: 500,
  holdout: 0,
  folds: 0,
  refit: true,
  seed: 0,
  split: { by: 'time', column: '-when' }
} as const

test('every setting survives the round trip', () => {
  const changed = Object.entries(unusual).filter(([key, value]) => value !== (defaultSettings as any)[key])
  expect([...changed.map(([key]) => key), 'tuned', 'basis', 'loss'].sort()).toEqual(
    fitSettingsSchema.keyof().options.toSorted()
  )
  expect(parsed(documentWith(unusual)).settings).toEqual({ ...unusual, tuned: null })
  expect(parsed(documentWith({ basis: 50, loss: 'squared' })).settings).toMatchObject({
    basis: 50,
    loss: 'squared'
  })
})

test('so does any name', () => {
  const name = fc.string({ unit: fc.constantFrom(...`a-,"' =\\$é\n\r\t`), minLength: 1, maxLength: 6 })
  const check = (target: string, features: string[], level: string) => {
    const settings: Partial<FitSettings> = {
      target,
      features,
      positive: level,
      classWeights: [{ name: level, weight: 2 }],
      split: { by: 'group', column: target }
    }
    expect(parsed(documentWith(settings)).settings).toMatchObject(settings)
  }
  fc.assert(fc.property(name, fc.array(name, { minLength: 1, maxLength: 3 }), name, check), {
    seed: 1,
    numRuns: 200
  })
})

test('the file is read as it was', () => {
  const options = {
    separator: ';',
    skipLines: 2,
    gaps: ['-999'],
    columns: [{ name: '-zip=code', type: 'category' as const }]
  }
  expect(
    parsed(documentWith({}, { source: { ...source, fileName: '-my data.csv', options } }))
  ).toMatchObject({ file: './-my data.csv', options })
})

test('a line for Windows has its quotes, and says which shell to use', () => {
  expect(trainCommand(documentWith({ target: '$ paid', features: ['$a', 'b'] }), false, 'win32')).toEqual({
    line: expect.stringContaining('--target "$ paid" --features "$a,b"'),
    caveats: [expect.stringContaining('Run it in cmd.exe')]
  })
})

test('a line spells out every default that depends on the table', () => {
  expect(trainCommand(documentWith({ holdout: 0.2 }), false, 'linux')).toEqual({
    line: 'margin train data.csv --target y --features a,b --transform none --task classify --kernel rbf -C 1 --loss hinge --class-weight equal --no-refit --split random --out model.json',
    caveats: []
  })
})

test('a formula survives the round trip, whatever its name', () => {
  const formulas = ['burden', '-a=b', ' [kg] '].map((name) => ({ name, text: '=IF([a] = "x", 1, 2)' }))
  const words = trainArguments({
    ...documentWith({}),
    model: { ...model, data: { ...model.data, formulas } }
  })
  const command = addFitFlags(new Command().exitOverride()).parse(words.slice(1), { from: 'user' })
  expect(command.opts().formula.map(readFormula)).toEqual(formulas)
})

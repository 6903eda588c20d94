// Models and new rows on which an export must agree with Margin's own predictions.
import { expect } from 'vitest'
import { withComputedFeatures } from '#core/formulas/compute'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import type { FitSettings } from '#core/settings/settings'
import { columnOf, fit } from '#core/pipeline/testing/tables'
import { clipExtremeValues } from '#core/predict/clip-extreme-values'
import { seededRandom } from '#core/numeric/random'
import { allRows, type Column, hasLevels, type Table } from '#core/table/table'
import { unattended } from '#core/work'

export const awkward = {
  number: `it's "x"`,
  category: 'back\\slash`s; --',
  classes: [`O'Neil`, 'a"b\\', '${c}', 'é=1', 'e']
}
const LEVELS = [`d'Or`, 'Ünter "x"', 'c:\\new', '${env:HOME}', null]
const MISSING_MARKER = -999

/** Every number is exact in single precision, which is what ONNX takes. */
function awkwardTable(rows: number, seed: number, fresh: boolean): Table {
  const random = seededRandom(seed)
  const each = <Value>(make: (row: number) => Value) => Array.from({ length: rows }, (_, row) => make(row))
  const x = each(() => Math.round(random() * 4096) / 1024 - 2)
  const level = each(() => Math.floor(random() * LEVELS.length))
  const signal = each((row) => x[row] + level[row] / 3 + random() * 1.5)
  const days = columnOf(
    'day',
    each((row) => (row % 17 === 3 ? null : 19_000 + Math.floor(random() * 12) / 4))
  ) as Column & { values: Float64Array }
  const columns: Column[] = [
    {
      ...columnOf(
        awkward.number,
        each((row) => (row % 11 === 0 ? null : x[row]))
      ),
      gaps: [String(MISSING_MARKER)]
    },
    columnOf(
      awkward.category,
      each((row) => (fresh && row % 7 === 0 ? 'unseen' : LEVELS[level[row]]))
    ),
    columnOf(
      'score',
      each(() => 16_000_000 + Math.floor(random() * 4))
    ),
    columnOf(
      'shop',
      each((row) => (fresh && row % 9 === 0 ? null : `shop ${row % 130}`))
    ),
    { name: 'day', type: 'date', values: days.values, hasTime: true },
    columnOf(
      'two',
      signal.map((value) => awkward.classes[value > 1.6 ? 1 : 0])
    ),
    columnOf(
      'five',
      signal.map((value) => awkward.classes[Math.max(0, Math.min(4, Math.floor(value + 1)))])
    ),
    columnOf(
      'twelve',
      each((row) => `class ${row % 12}`)
    ),
    columnOf(
      'sixty',
      each((row) => `class ${row % 60}`)
    ),
    columnOf(
      'amount',
      signal.map((value) => 1000 + 50 * value)
    ),
    columnOf(
      'excess',
      signal.map((value) => Math.max(0, 50 * (value - 2)))
    )
  ]
  return { rowCount: rows, columns }
}

export const training = awkwardTable(180, 1, false)
export const newRows = awkwardTable(120, 2, true)
const features = training.columns.slice(0, 5).map(({ name }) => name)

export const exportCases: [name: string, target: string, settings: Partial<FitSettings>][] = [
  ['RBF, two classes', 'two', {}],
  ['linear, with a threshold', 'two', { kernel: 'linear', threshold: 0.4 }],
  [
    'polynomial, with probabilities and a threshold',
    'two',
    { kernel: 'polynomial', probability: true, threshold: 0.3 }
  ],
  ['sigmoid', 'two', { kernel: 'sigmoid', gamma: 0.05, coef0: -0.5, scale: 'minmax' }],
  ['RBF on unscaled numbers far from zero', 'two', { scale: 'none', gamma: 0.2 }],
  ['RBF so narrow that it underflows', 'two', { gamma: 500 }],
  ['RBF, five classes', 'five', { cost: 30 }],
  ['five classes, on a basis', 'five', { basis: 40, loss: 'squared' }],
  ['two classes, with the squared loss', 'two', { loss: 'squared' }],
  ['a number as codes', 'amount', { transforms: [{ column: 'score', kind: 'levels' }] }],
  [
    'a floor, a matched total and intervals',
    'excess',
    { loss: 'squared', kernel: 'linear', floor: 'zero', total: 'match', interval: 0.8 }
  ],
  [
    'a logged target with a matched total',
    'excess',
    { transforms: [{ column: 'excess', kind: 'log' }], total: 'match' }
  ],
  ['five classes, with learnt scales', 'five', { scaleRounds: 2 }],
  ['the learnt kernel, two classes', 'two', { kernel: 'learnt', kernelSteps: 20 }],
  [
    'the learnt kernel, five classes, on a basis',
    'five',
    { kernel: 'learnt', kernelSteps: 20, basis: 40, loss: 'squared' }
  ],
  [
    'the learnt kernel on ranks, for regression',
    'amount',
    {
      kernel: 'learnt',
      kernelSteps: 40,
      loss: 'squared',
      transforms: (['clip', 'rank', 'gaps'] as const).map((kind) => ({ column: awkward.number, kind }))
    }
  ],
  ['linear, five classes', 'five', { kernel: 'linear', cost: 10 }],
  ['RBF, five classes, with probabilities', 'five', { probability: true }],
  [
    'five weighted classes, with probabilities',
    'five',
    { probability: true, classWeights: [{ name: awkward.classes[0], weight: 6 }] }
  ],
  ['RBF, twelve classes of noise, with tied votes', 'twelve', { cost: 3 }],
  ['Laplace, five classes', 'five', { kernel: 'laplace' }],
  ['Laplace regression', 'amount', { kernel: 'laplace' }],
  ['ν regression', 'amount', { nu: 0.4 }],
  ['unusual rows', 'two', { task: 'outliers', holdout: 0, folds: 0, nu: 0.2 }],
  ['five classes, with a score for each', 'five', { classScores: true }],
  ['five classes, with scores and probabilities', 'five', { classScores: true, probability: true }],
  ['RBF regression', 'amount', {}],
  [
    'intervals, on a logged target',
    'amount',
    { interval: 0.9, transforms: [{ column: 'amount', kind: 'log' }] }
  ],
  ['linear regression', 'amount', { kernel: 'linear' }],
  ['regression with no support vectors', 'amount', { epsilon: 10 }],
  ['categories alone', 'two', { features: [awkward.category], kernel: 'polynomial', degree: 2 }]
]

export function fitCase(target: string, settings: Partial<FitSettings>): Promise<Model> {
  return fit(training, target, { features, ...settings })
}

/** A column as another program holds it: null for a missing value, or now and then the user's own marker. */
export function valuesOf(column: Column): (string | number | null)[] {
  if (hasLevels(column)) return Array.from(column.codes, (code) => column.levels[code] ?? null)
  return Array.from(column.values, (value, row) =>
    !Number.isNaN(value) ? value : column.gaps && row % 2 ? MISSING_MARKER : null
  )
}

export interface Answers {
  predictions: unknown[]
  scores?: number[]
  low?: number[]
  high?: number[]
  /** Rows × classes. */
  probabilities?: number[]
}

/** Beyond this size, as for a row of extreme values, the error is measured relative to the score. */
const HUGE_SCORE = 1e4

/** Margin's kernels work in single precision, and the exports in double. */
function expectClose(got: unknown[] | undefined, wanted: Float64Array | null, within: number): void {
  expect(got?.length).toBe(wanted?.length)
  const errors = Array.from(
    wanted ?? [],
    (value, at) => Math.abs((got![at] as number) - value) / Math.max(1, Math.abs(value) / HUGE_SCORE)
  )
  expect(Math.max(0, ...errors)).toBeLessThan(within)
}

export async function expectMarginsAnswers(model: Model, got: Answers, table = newRows): Promise<void> {
  const expected = await predictRows(
    model,
    clipExtremeValues(model.preparation.features, withComputedFeatures(model.preparation, table)),
    allRows(table.rowCount),
    unattended
  )
  if (expected.task === 'regress') {
    expectClose(got.low, expected.low ?? null, 2e-3)
    expectClose(got.high, expected.high ?? null, 2e-3)
    return expectClose(got.predictions, expected.values, 2e-3)
  }
  expect(got.predictions).toEqual(Array.from(expected.labels, (label) => expected.classes[label]))
  expectClose(got.scores, expected.scores ?? (model.settings.classScores ? expected.votes : null), 5e-5)
  expectClose(got.probabilities, expected.probabilities, 5e-5)
}

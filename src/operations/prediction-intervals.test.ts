import { expect, test } from 'vitest'
import { seededRandom } from '#core/numeric/random'
import { meanOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { evaluateModel, fit, sampleTable, tableOf } from '#core/pipeline/testing/tables'
import { allRows } from '#core/table/table'
import type { NumberPredictions } from '#core/tasks/predictions'
import { unattended } from '#core/work'
import { decodeModelFile, encodeModelFile } from '#files/model-file/model-file'
import { fitCase, newRows } from '#files/testing/export-cases'
import { expectOnnxAgrees, expectSqlAgrees } from '#files/testing/run-exports'

const random = seededRandom(8)
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
type Row = { x: number; z: number; market: string; y: number }
type Truth = (x: number, wild: boolean) => number
const rowsOf = (count: number, truth: Truth) =>
  Array.from({ length: count }, (): Row => {
    const x = normal()
    const wild = random() < 0.5
    return { x, z: normal(), market: wild ? 'wild' : 'calm', y: truth(x, wild) }
  })
const asTable = (rows: Row[]) =>
  tableOf(Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name as 'x'])])))
const predict = async (model: Model, rows: Row[]) =>
  (await predictRows(model, asTable(rows), allRows(rows.length), unattended)) as NumberPredictions

test.each<[string, Truth, (row: Row) => boolean, object]>([
  [
    'by a level',
    (x, wild) => 50 + 10 * x + (wild ? 8 : 1.5) * normal(),
    ({ market }) => market === 'wild',
    {}
  ],
  [
    'at both ends of a number',
    (x) => 3 * x + (0.3 + Math.abs(x)) * normal(),
    ({ x }) => Math.abs(x) > 0.7,
    {}
  ],
  ['with a skewed value', (x) => Math.exp(0.6 * x + 0.4 * normal()), ({ x }) => x > 0, {}],
  [
    'with a logged one',
    (x) => Math.exp(x + 0.4 * normal()),
    ({ x }) => x > 0,
    { transforms: [{ column: 'y', kind: 'log' }] }
  ]
])(
  'prediction intervals hold what they promise on both sides, where errors grow %s',
  async (_, truth, isWide, given) => {
    const model = await fit(asTable(rowsOf(1500, truth)), 'y', { interval: 0.9, ...given })
    const rows = rowsOf(4000, truth)
    const { low, high, values } = await predict(model, rows)
    const [narrow, wide] = [false, true].map((side) =>
      [...rows.keys()].filter((at) => isWide(rows[at]) === side)
    )
    const covered = (some: number[]) =>
      meanOf(some.map((at) => (low![at] <= rows[at].y && rows[at].y <= high![at] ? 1 : 0)))
    const width = (some: number[]) => meanOf(some.map((at) => high![at] - low![at]))
    expect(Math.abs(covered([...rows.keys()]) - 0.9)).toBeLessThan(0.025)
    for (const some of [narrow, wide]) expect(Math.abs(covered(some) - 0.9)).toBeLessThan(0.045)
    expect(width(wide) / width(narrow)).toBeGreaterThan(1.7)
    expect(values.every((value, at) => low![at] <= value && value <= high![at])).toBe(true)
  }
)

test('errors of one size give intervals of one width, whose coverage is measured on unseen rows', async () => {
  const rows = rowsOf(600, (x) => x + normal())
  const table = asTable(rows)
  const model = await fit(table, 'y', { interval: 0.8, kernel: 'linear', holdout: 0.3, folds: 3 })
  expect(model.range!.ramps).toEqual([])
  const { holdout, crossValidation } = (await evaluateModel(table, model)).scores
  const held = Array.from(model.data.holdoutRows, (row) => rows[row])
  const { low, high } = await predict(model, held)
  expect(holdout!.coverage).toMatchObject({
    promised: 0.8,
    covered: meanOf(held.map(({ y }, at) => (low![at] <= y && y <= high![at] ? 1 : 0))),
    medianWidth: expect.closeTo(2 * 1.2816, 0)
  })
  expect(crossValidation!.coverage!.covered).toBeCloseTo(0.8, 1)
  const read = decodeModelFile(
    encodeModelFile({ name: '', notes: '', model, scores: { holdout, crossValidation } }),
    'test'
  )
  expect([read.model.range, read.scores!.holdout!.coverage]).toEqual([model.range, holdout!.coverage])
})

test('warns where later rows err more than the intervals allow', async () => {
  const rows = rowsOf(500, (x) => x).map((row, at) => ({
    ...row,
    z: at,
    y: row.y + (at < 400 ? 1 : 4) * normal()
  }))
  const split = { by: 'time', column: 'z' } as const
  const model = await fit(asTable(rows), 'y', {
    interval: 0.9,
    holdout: 0.2,
    folds: 0,
    split,
    features: ['x']
  })
  const { holdout } = (await evaluateModel(asTable(rows), model)).scores
  expect(holdout!.notes.map(({ code }) => code)).toContain('narrow-ranges')
})

test('too few rows give no interval, and classes are refused one', async () => {
  const model = await fit(asTable(rowsOf(60, (x) => x)), 'y', { interval: 0.99 })
  expect(model.range).toBeUndefined()
  expect(model.warnings.find(({ code }) => code === 'no-range')!.message).toContain('199 training rows')
  await expect(fit(sampleTable('iris'), 'species', { interval: 0.9 })).rejects.toThrow(
    'A prediction interval needs a target that is a number'
  )
})

test.each(['rbf', 'linear'] as const)(
  'SQL and ONNX give the same ranges with every kind of ramp (%s)',
  async (kernel) => {
    const fitted = await fitCase('amount', { kernel })
    const ramps = [
      { column: 0, from: -1, to: 0.5, weight: 0.7 },
      { column: 2, from: 0, to: 1, weight: -0.9 },
      { column: null, from: -0.5, to: 1, weight: 0.4 }
    ]
    // So far below that some intervals stop at 0.
    const model = { ...fitted, range: { share: 0.9, ramps, below: 12, above: 0.5 } }
    await expectSqlAgrees(model, newRows)
    await expectOnnxAgrees(model)
  }
)

// A model that has been through its file reads new rows as it read its training rows, and so do its exports.
import { describe, expect, test } from 'vitest'
import { seededRandom } from '#core/numeric/random'
import type { Model } from '#core/pipeline/model'
import { fit } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { unattended } from '#core/work'
import { decodeModelFile, encodeModelFile } from '#files/model-file/model-file'
import { read, repeat, sourceOf } from '#files/read/testing/read'
import { expectOnnxAgrees, expectSqlAgrees, runSql } from '#files/testing/run-exports'
import { readAsBefore } from '../read-as-before'
import { openInput } from './input'
import { predictedRows } from '../testing/predicted-rows'
import { Scoring } from './scoring'

const textOf = (rows: unknown[][]) => rows.map((row) => row.join('\t')).join('\n')

async function train(rows: unknown[][], target: string, settings: Partial<FitSettings> = {}) {
  const model = await fit((await read(textOf(rows))).table, target, settings)
  return decodeModelFile(encodeModelFile({ name: '', notes: '', model }), 'the model').model
}

async function score(model: Model, rows: unknown[][]) {
  const input = await openInput(
    model,
    { source: sourceOf(textOf(rows)), options: {}, mapping: [] },
    unattended
  )
  const scoring = new Scoring(model, input, null, 1)
  const [header, ...cells] = await predictedRows(scoring)
  const column = (name: string) => cells.map((row) => row[header.indexOf(name)])
  return { column, predictions: column('prediction'), summary: scoring.summary() }
}

describe('codes, limits and dashes', async () => {
  const names = ['lab', 'owed', 'mass']
  const rows = repeat(60, (k) => [
    k % 5 === 0 ? ['>120', '≥ 120', '<0.5', '<=0.5'][k % 4] : String(2 * k),
    k % 3 === 0 ? ['-', ' -   ', '–', '$ -'][k % 4] : (1000 + 37 * k).toLocaleString('en-US'),
    k % 7 === 0 ? ['-9999', '-9,999', '-'][k % 3] : String(60.5 + (k % 11))
  ])
  const training = [[...names, 'y'], ...rows.map((row, k) => [...row, k % 10 === 9 ? -999 : k])]
  const model = await train(training, 'y', { kernel: 'linear' })
  const predictionOf = async (row: unknown[], scorer = model) =>
    (await score(scorer, [names, row])).predictions[0]

  test('a single row reads as the training file did', async () => {
    expect(await predictionOf(['>120', '-', '-9,999'])).toBe(await predictionOf([120, 0, '']))
    expect(await predictionOf([5, 1000, '-'])).toBe(await predictionOf([5, 1000, '']))
  })

  test('a limit is read in a column that had none, except by a model from before limits were', async () => {
    expect(await predictionOf([5, 1000, '>70'])).toBe(await predictionOf([5, 1000, 70]))
    const features = model.preparation.features.map((feature) => ({ ...feature, readsLimits: undefined }))
    const older = { ...model, preparation: { ...model.preparation, features } }
    expect(await predictionOf([5, 1000, '>70'], older)).toBe(await predictionOf([5, 1000, '']))
  })

  test('the target’s code is not judged by', async () => {
    expect((await score(model, training)).summary.target?.knownRows).toBe(54)
  })

  test('SQL agrees on the training file’s own cells', async () => {
    const { predictions } = await score(model, [names, ...rows])
    expect(runSql(model, names, rows).rows.map(([prediction]) => prediction)).toEqual(
      predictions.map((value) => expect.closeTo(Number(value), 6))
    )
  })

  test('next month’s file reads alike, though it is too short to tell', async () => {
    const { columns } = (await read(textOf(training))).table
    const source = sourceOf(textOf([names, [5, '-', -9999], [6, 20, -9999], [7, 30, 61]]))
    const { table } = await readAsBefore(source, { options: {}, columns }, {}, unattended)
    expect(table.columns.slice(1)).toMatchObject([
      { values: Float64Array.of(0, 20, 30) },
      { values: Float64Array.of(NaN, NaN, 61) }
    ])
  })
})

describe('a column that never varied', () => {
  const names = ['a', 'b', 'c']
  const random = seededRandom(1)
  const spread = repeat(300, () => [random() + random() - 1, random() + random() - 1])
  const screen = (cell: (row: number) => unknown, settings: Partial<FitSettings> = {}) =>
    train([names, ...spread.map((row, k) => [...row, cell(k)])], '', {
      task: 'outliers',
      features: names,
      holdout: 0,
      folds: 0,
      ...settings
    })

  test.each([
    [0, 1e-16, 500],
    [0, '', 0.001],
    [0, 0, -1e-8],
    [0.3, 0.30000000000000004, 0.3001],
    [123_456_789, 123_456_789, 123_456_790],
    ['ok', 'OK', 'fault'],
    ['ok', '', 'fault']
  ])('always %j: %j is usual, and %j is not', async (constant, same, other) => {
    const model = await screen(() => constant)
    const rows = [names, [0.1, 0.2, constant], [0.1, 0.2, same], [0.1, 0.2, other]]
    const { predictions, column } = await score(model, rows)
    expect(predictions).toEqual(['usual', 'usual', 'unusual'])
    expect(column('reason_1')[2]).toMatch(/^c = /)
    const { table } = await read(textOf(rows), { columns: [{ name: 'c', mergeLevels: true }] })
    await expectSqlAgrees(model, table)
    await expectOnnxAgrees(model, table)
  })

  test.each([{ scale: 'none' }, { scale: 'minmax' }, { kernel: 'laplace' }] as const)(
    'with %j',
    async (settings) => {
      const rows = [names, [0, 0, 0], [0, 0, 0.001]]
      const { column } = await score(await screen(() => 0, { ...settings, gamma: 0.5 }), rows)
      const without = await screen(() => 0, { ...settings, features: ['a', 'b'], gamma: 0.5 })
      const [before] = (await score(without, rows)).column('score')
      expect(column('score')).toEqual([expect.closeTo(Number(before), 4), 1])
    }
  )

  test('rounding noise in training is no variation', async () => {
    const model = await screen((row) => (row % 9 ? 0 : 5.5e-17))
    const { predictions, column } = await score(model, [names, [0, 0, -2e-15], [0, 0, 1]])
    expect([predictions, column('note')[0]]).toEqual([['usual', 'unusual'], ''])
  })
})

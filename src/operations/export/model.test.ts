// A file is scored by `predict`, and its cells by the exports as another program would hold them.
import Database from 'better-sqlite3'
import { env, InferenceSession, Tensor } from 'onnxruntime-web'
import Papa from 'papaparse'
import { describe, expect, test } from 'vitest'
import { seededRandom } from '#core/numeric/random'
import type { Model } from '#core/pipeline/model'
import { fit } from '#core/pipeline/testing/tables'
import type { ReadOptions } from '#core/table/read-options'
import { unattended } from '#core/work'
import { modelAsOnnx } from '#files/export/onnx/onnx'
import { modelAsSql } from '#files/export/sql/sql'
import { read, repeat, sourceOf } from '#files/read/testing/read'
import { openInput } from '../predict/input'
import { predictedRows } from '../testing/predicted-rows'
import { Scoring } from '../predict/scoring'
import { exportCaveats } from './model'

env.wasm.numThreads = 1

const csv = (cells: string[], levels = cells.length) =>
  Papa.unparse([['x', 'y'], ...cells.map((cell, row) => [cell, 10 * (1 + (row % levels)) ** 2])])

/** Its prediction differs for each level, and rises with a value. */
async function modelOf(cells: string[], options: ReadOptions = {}) {
  const { table } = await read(csv([...cells, ...cells], cells.length), { header: true, ...options })
  const model = await fit(table, 'y', {
    task: 'regress',
    kernel: 'linear',
    features: ['x'],
    epsilon: 0,
    cost: 100
  })
  expect(Math.max(...model.svm.machines[0].weights!.map(Math.abs))).toBeGreaterThan(0.1)
  return model
}

async function predicted(model: Model, cells: string[]) {
  const request = { source: sourceOf(csv(cells)), options: { header: true, keepNotes: true }, mapping: [] }
  const scoring = new Scoring(model, await openInput(model, request, unattended))
  const rows = await predictedRows(scoring)
  return rows.slice(1).map((row) => expect.closeTo(row[2] as number, 4))
}

function queried(model: Model, type: string, cells: unknown[]) {
  const database = new Database(':memory:')
  database.exec(`CREATE TABLE t (x ${type})`)
  for (const cell of cells) database.prepare('INSERT INTO t VALUES (?)').run(cell)
  const rows = database
    .prepare(modelAsSql(model, { dialect: 'sqlite', table: 't', note: true }))
    .all() as any[]
  return { predictions: rows.map(({ prediction }) => prediction), notes: rows.map(({ note }) => note) }
}

const asCategory: ReadOptions = { columns: [{ name: 'x', type: 'category' }] }

describe('SQL', () => {
  // oxfmt-ignore
  const cases: [name: string, trained: string[], type: string, cells: string[], options?: ReadOptions][] = [
    ['truth values as 1 and 0', ['False', 'True'], 'BOOLEAN', ['1', '0', 't', 'FALSE', '1.0']],
    ['1 and 0 as truth values', ['0', '1'], 'INTEGER', ['1', 'True', 'f']],
    ['codes stored as reals', ['1', '2', '3'], 'REAL', ['2', '3.0'], asCategory],
    ['codes stored as integers', ['1.0', '2.0', '3.0'], 'INTEGER', ['2', '3'], asCategory],
    ['markers in a category', ['Ayr', 'NA', 'Na', 'Zürich'], 'TEXT', ['NA', 'NULL', '#N/A', '', 'Na', 'na', '\tAYR ', 'ZÜRICH']],
    ['NA as a level', ['DE', 'NA', '', 'FR'], 'TEXT', ['NA', 'na', 'NULL']],
    ['levels kept apart', ['Yes', 'yes', 'no', 'yes '], 'TEXT', ['Yes', 'yes', ' Yes', 'yes ', 'NO'], { mergeLevels: false }],
    ['missing values among numbers', ['1', '2', '40'], 'REAL', ['', 'NA', ' - ', '7', '-1.5e1']],
    ['amounts', ['$1.50', '$900.00', '$2,000.25'], 'TEXT', ['$1,234.50', '-$3', '($12.00)', '1,234', '12.5%', ' 7 € ', '£.5', '5-']],
    ['decimal commas', ['1,5', '900,25', '2.000,25'], 'TEXT', ['1.234,50 €', '-1,5', '1.234', '1 234,5', '7,5 %', '2.5']],
    ['stored numbers after decimal commas', ['1,5', '900,25', '2.000,25'], 'REAL', ['1.234', '2.5']],
    ['dates month first', ['01/20/2024', '03/14/2024'], 'TEXT', ['03/14/2024', '2/3/24', '2024-02-29', '3/1/2024 12:05 AM', '3/1/2024 2:05:30 PM']],
    ['dates day first', ['20.01.1935', '14.03.1990'], 'DATE', ['14.03.2024', '2.3.1950', '23/04/38', '']],
    ['ISO times', ['2024-03-01 10:00', '2024-03-02 12:00'], 'DATETIME', ['2024-03-01T14:05:00.250Z', '2024-03-01 23:30:00-05:00', '2024-03-01 14:05:00+01', '2024/3/2']]
  ]

  test.each(cases)('reads %s as predict does', async (...testCase) => {
    const [, trained, type, cells, options] = testCase
    const model = await modelOf(trained, options)
    const { predictions, notes } = queried(model, type, cells)
    expect(predictions).toEqual(await predicted(model, cells))
    expect(notes.join('')).toBe('')
  })

  test.each([
    [['1', '2', '40'], ['12 kg', '1,5', '12,34', '3+', Infinity], 'x: not read as a number'],
    [
      ['2024-03-01', '2024-04-01'],
      ['03/04/2024', '2023-02-29', '28. März 2024', 45379, '2024-03-01 25:00'],
      'x: not read as a date'
    ],
    [['Ayr', 'Ely'], ['York', null], 'x: unseen level']
  ])('after %j, names %j, and takes them as missing', async (trained, cells, note) => {
    const model = await modelOf(trained)
    const [whenMissing] = await predicted(model, [''])
    expect(queried(model, '', cells)).toEqual({
      predictions: cells.map(() => whenMissing),
      notes: cells.map(() => note)
    })
  })

  test.each([
    [
      ['1.5', '2000.25'],
      ['$1,234.50', '(12.25%)']
    ],
    [
      ['01/20/1999', '03/14/2024'],
      ['03/14/2024 2:05 PM', '2024-03-14T10:05:30+01:00', '3/14/24']
    ]
  ])('after %j, a mistyped cell has its value in predict, or a note', async (trained, seeds) => {
    const model = await modelOf(trained)
    const random = seededRandom(1)
    const pick = (length: number) => Math.floor(random() * length)
    const cells = repeat(600, (row) => {
      const letters = [...seeds[row % seeds.length]]
      const at = letters.findIndex((letter, place) => /\d/.test(letter) && place >= pick(letters.length))
      letters.splice(at + pick(2), pick(2), ...(random() < 0.8 ? ['0123456789,./: x'[pick(16)]] : []))
      return letters.join('')
    })
    const { predictions, notes } = queried(model, 'TEXT', cells)
    const wanted = await predicted(model, cells)
    const silent = cells.filter(
      (_, row) => notes[row] === '' && !wanted[row].asymmetricMatch(predictions[row])
    )
    expect(silent).toEqual([])
    expect(notes.filter((note) => note === '').length).toBeGreaterThan(60)
  })

  test('names the columns at risk, in comments that a name cannot leave', async () => {
    const { table } = await read('a ${b};code;day;y\n1,5;007;20.01.2024;1\n2,5;012;21.01.2024;2')
    const model = await fit(table, 'y', {
      task: 'regress',
      features: table.columns.slice(0, 3).map((column) => column.name)
    })
    const comments = modelAsSql(model, { dialect: 'spark', table: 't' }).split('\nSELECT')[0].split('\n')
    expect(comments.slice(1)).toEqual([
      expect.stringMatching(/^-- “a \$ \{b}” must hold .* decimal comma/),
      expect.stringMatching(/^-- “day” must hold .* day first/),
      expect.stringMatching(/^-- “code” must hold text/)
    ])
  })
})

const caveatsOf = (format: 'sql' | 'onnx', model: Model, doubles = false) =>
  exportCaveats(
    format,
    { name: '', notes: '', model },
    { sql: { dialect: 'sqlite', table: 't' }, onnx: { doubles } }
  )

describe('ONNX', () => {
  async function run(model: Model, input: Tensor) {
    const session = await InferenceSession.create(modelAsOnnx(model))
    return [...((await session.run({ x: input })).prediction.data as Float64Array)]
  }

  test.each([
    [
      ['New York', 'new york', 'New York', 'Ely', 'NA'],
      ['NEW YORK', 'new york ', 'New york', ' ely', 'NULL', 'York']
    ],
    [
      ['False', 'True'],
      ['1', '0', 'true', 'F']
    ],
    [
      ['1', '2', 'none'],
      ['2.0', '1']
    ]
  ])('reads the levels %j as predict does', async (trained, cells) => {
    const model = await modelOf(trained, asCategory)
    expect(await run(model, new Tensor('string', cells, [cells.length, 1]))).toEqual(
      await predicted(model, cells)
    )
  })

  test('takes doubles for a column that a float cannot hold, and says so', async () => {
    const cells = ['1700000001', '1700000020', '1700000045']
    const model = await modelOf(cells)
    const doubles = new Tensor(Float64Array.from(cells, Number), [cells.length, 1])
    expect(await run(model, doubles)).toEqual(await predicted(model, cells))
    expect(caveatsOf('onnx', model)).toEqual([expect.stringMatching(/^“x” must be given as doubles/)])
    expect(caveatsOf('onnx', model, true)).toEqual([])
    expect(caveatsOf('onnx', await modelOf(['1200.25', '1900.5', '2400.1']))).toEqual([])
  })
})

test('both exports of a model of unusual rows say that its training rows score lower there', async () => {
  const { table } = await read(csv(repeat(40, (row) => String(row ** 1.5))), { header: true })
  const model = await fit(table, '', { task: 'outliers', features: ['x'], holdout: 0, folds: 0 })
  for (const format of ['sql', 'onnx'] as const)
    expect(caveatsOf(format, model)[0]).toMatch(/^Use it on new rows only/)
  expect(modelAsSql(model, { table: 'rows', dialect: 'sqlite' })).toContain('-- Use it on new rows only')
})

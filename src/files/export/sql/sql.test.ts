import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import type { Model } from '#core/pipeline/model'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import { sqlKernelLimits } from '#presentation/model-formats'
import { seededRandom } from '#core/numeric/random'
import { allRows, cellAt, type Table } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import {
  awkward,
  expectMarginsAnswers,
  exportCases,
  fitCase,
  newRows,
  valuesOf
} from '../../testing/export-cases'
import { modelAsSql } from './sql'

const TABLE = `new "rows"`
const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`

function run(model: Model, names: string[], rows: unknown[][]) {
  const database = new Database(':memory:')
  database.exec(`CREATE TABLE ${quoted(TABLE)} (${names.map(quoted)})`)
  const insert = database.prepare(`INSERT INTO ${quoted(TABLE)} VALUES (${names.map(() => '?')})`)
  for (const row of rows) insert.run(row)
  const query = database.prepare(modelAsSql(model, { dialect: 'sqlite', table: `main.${TABLE}` })).raw()
  const result = query.all() as any[][]
  expect(result.map((row) => row.slice(0, names.length))).toEqual(rows)
  return {
    added: query
      .columns()
      .slice(names.length)
      .map(({ name }) => name),
    rows: result.map((row) => row.slice(names.length))
  }
}

async function expectAgreement(model: Model, table: Table) {
  const columns = table.columns.map((column) =>
    valuesOf(column).map((value, row) => (column.type === 'date' ? cellAt(column, row) : value))
  )
  const { added, rows } = run(
    model,
    table.columns.map(({ name }) => name),
    columns[0].map((_, row) => columns.map((values) => values[row]))
  )
  const cells = (stem: string) =>
    added.some((name) => name.startsWith(stem))
      ? rows.flatMap((row) => row.filter((_, at) => added[at].startsWith(stem)))
      : undefined
  await expectMarginsAnswers(
    model,
    { predictions: cells('prediction')!, scores: cells('score'), probabilities: cells('probability') },
    table
  )
}

test.each(exportCases)('%s: SQLite gives Margin’s predictions', async (_, target, settings) => {
  await expectAgreement(await fitCase(target, settings), newRows)
})

test('sixty classes have more machines than a query has columns, and still score', async () => {
  const model = await fitCase('sixty', {
    kernel: 'linear',
    solver: 'dual',
    features: [awkward.number, 'day']
  })
  await expectAgreement(model, takeRows(newRows, allRows(10)))
})

test.each(['linear', 'rbf'] as const)(
  '1,400 features stay within SQLite’s depth of expressions (%s)',
  async (kernel) => {
    const random = seededRandom(3)
    const numbers = Array.from({ length: 1400 }, (_, column) => [
      `x${column}`,
      Array.from({ length: 8 }, random)
    ])
    const table = tableOf({ ...Object.fromEntries(numbers), y: [...'abababab'] })
    await expectAgreement(await fit(table, 'y', { kernel }), table)
  }
)

test('a table of text, as SQLite’s own import makes, reads as numbers, gaps and levels in any case', async () => {
  const model = await fit(
    tableOf({ x: [10, 20, 30, 40, 50], town: ['Ayr', 'Ely', 'Ayr', 'Ely', 'Ely'], y: [...'aabbb'] }),
    'y'
  )
  const typed = run(
    model,
    ['x', 'town'],
    [
      [12.5, 'Ayr'],
      [null, 'Ely'],
      [null, 'Ayr']
    ]
  )
  expect(
    run(
      model,
      ['x', 'town'],
      [
        ['12.50', ' AYR '],
        ['', 'ely'],
        ['NA', 'Ayr']
      ]
    )
  ).toEqual(typed)
})

test('a missing column is an error, never a string', async () => {
  const model = await fit(tableOf({ x: [1, 2, 3, 4], y: [...'aabb'] }), 'y')
  expect(() => run(model, ['z'], [[1]])).toThrow(/no such column/)
})

test('PostgreSQL and Spark each get their own quoting', async () => {
  const model = await fitCase('five', { kernel: 'linear' })
  const [postgresql, spark] = (['postgresql', 'spark'] as const).map((dialect) =>
    modelAsSql(model, { dialect, table: 'a"b.c`d' })
  )
  for (const piece of ['"a""b"."c`d"', `source."it's ""x"""`, `'d''Or'`, String.raw`E'c:\\new'`])
    expect(postgresql).toContain(piece)
  for (const piece of [
    '`a"b`.`c``d`',
    'source.`back\\slash``s; --`',
    String.raw`'d\'Or'`,
    String.raw`'\u0024{env:HOME}'`
  ])
    expect(spark).toContain(piece)
})

test('a kernel model past the limit is refused with the way out', async () => {
  const model = await fitCase('two', {})
  const vectors = { ...model.svm.vectors, rows: sqlKernelLimits.supportVectors + 1 }
  expect(() =>
    modelAsSql({ ...model, svm: { ...model.svm, vectors } }, { dialect: 'sqlite', table: 't' })
  ).toThrow(/10,001 support vectors.*ONNX/)
})

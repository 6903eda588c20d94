import { expect, test } from 'vitest'
import { seededRandom } from '#core/numeric/random'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import { allRows } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { sqlKernelLimits } from '#core/svm/sql-limits'
import { read } from '../../read/testing/read'
import { awkward, exportCases, fitCase, newRows } from '../../testing/export-cases'
import { writtenDates, writtenNumbers } from '../../testing/notations'
import { expectAnswersInColumns, expectSqlAgrees, runSql } from '../../testing/run-exports'
import { modelAsSql } from './sql'

test.each(exportCases)('%s: SQLite gives Margin’s predictions', async (_, target, settings) => {
  await expectSqlAgrees(await fitCase(target, settings), newRows)
})

test('sixty classes have more machines than a query has columns, and still score', async () => {
  const model = await fitCase('sixty', {
    kernel: 'linear',
    solver: 'dual',
    features: [awkward.number, 'day']
  })
  await expectSqlAgrees(model, takeRows(newRows, allRows(10)))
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
    await expectSqlAgrees(await fit(table, 'y', { kernel }), table)
  }
)

test('a table of text, as SQLite’s own import makes, reads as numbers, missing values and levels in any case', async () => {
  const model = await fit(
    tableOf({ x: [10, 20, 30, 40, 50], town: ['Ayr', 'Ely', 'Ayr', 'Ely', 'Ely'], y: [...'aabbb'] }),
    'y'
  )
  const typed = runSql(
    model,
    ['x', 'town'],
    [
      [12.5, 'Ayr'],
      [null, 'Ely'],
      [null, 'Ayr']
    ]
  )
  expect(
    runSql(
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

test('a month such as 2024-03 is its first day', async () => {
  const model = await fitCase('sixty', { kernel: 'linear', features: ['day'] })
  const scored = (cells: (string | null)[]) =>
    runSql(
      model,
      ['day'],
      cells.map((cell) => [cell])
    )
  expect(scored(['2020-03', '2024-11'])).toEqual(scored(['2020-03-01', '2024-11-01']))
  expect(scored(['2020-03', '2024-11'])).not.toEqual(scored([null, null]))
})

const readColumn = async (cells: string[]) =>
  (await read(['x\ty', ...cells.map((cell, row) => `${cell}\t${row}`)].join('\n'))).table

test.each([...writtenNumbers, ...writtenDates].map((cells) => [cells[3], cells] as const))(
  'cells such as %s are read as in training',
  async (_, cells) => {
    const table = await readColumn(cells)
    expect(table.columns[0].type).toMatch(/number|date/)
    const model = await fit(table, 'y', { kernel: 'linear', features: ['x'] })
    await expectAnswersInColumns(
      model,
      table,
      runSql(
        model,
        ['x'],
        cells.map((cell) => [cell])
      )
    )
  }
)

test.each([
  [(row: number) => `${row + 10}. März 2024`, '00. März 0000'],
  [(row: number) => `${row + 10},34,567`, '00,00,000'],
  [(row: number) => `${row + 10} руб.`, '00 руб.'],
  [(row: number) => `${row + 10}${row === 19 ? '’' : "'"}000`, '00’000']
])(
  'a notation that SQL cannot read is refused, unless the columns have natural types (%#)',
  async (write, notation) => {
    const model = await fit(await readColumn(Array.from({ length: 20 }, (_, row) => write(row))), 'y', {
      features: ['x']
    })
    expect(() => modelAsSql(model, { dialect: 'sqlite', table: 't' })).toThrow(
      `“x” has the format “${notation}”`
    )
    expect(modelAsSql(model, { dialect: 'sqlite', table: 't', naturalTypes: true })).toContain('SELECT')
    expect(modelAsSql(model, { dialect: 'standard', table: 't' })).toContain('SELECT')
  }
)

test('a missing column is an error, never a string', async () => {
  const model = await fit(tableOf({ x: [1, 2, 3, 4], y: [...'aabb'] }), 'y')
  expect(() => runSql(model, ['z'], [[1]])).toThrow(/no such column/)
})

test('PostgreSQL and Spark each get their own quoting', async () => {
  const model = await fitCase('five', { kernel: 'linear' })
  const [postgresql, spark] = (['postgresql', 'spark'] as const).map((dialect) =>
    modelAsSql(model, { dialect, table: 'a"b.c`d' })
  )
  for (const piece of ['"a""b"."c`d"', `source."it's ""x"""`, `'d''or'`, String.raw`E'c:\\new'`])
    expect(postgresql).toContain(piece)
  for (const piece of [
    '`a"b`.`c``d`',
    'source.`back\\slash``s; --`',
    String.raw`'d\'or'`,
    String.raw`'\u0024{env:home}'`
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

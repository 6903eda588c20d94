// Runs exported SQL on real servers. `npm run test:exports` installs them.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { withFormulas } from '#core/formulas/compute'
import { bracketed } from '#core/formulas/tokens'
import type { Model } from '#core/pipeline/model'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import { allRows, cellAt, type Table } from '#core/table/table'
import type { SqlDialect } from '#presentation/model-formats'
import { read } from '../../read/testing/read'
import { openDuckdb, type SqlDatabase, startMariadb, startPostgresql } from '../../testing/databases'
import { awkward, exportCases, fitCase, newRows, training, valuesOf } from '../../testing/export-cases'
import { writtenDates, writtenNumbers } from '../../testing/notations'
import { randomRecipe } from '../../testing/random-recipes'
import { expectAnswersInColumns } from '../../testing/run-exports'
import { dialectFor } from './dialects'
import { modelAsSql } from './sql'

const RECIPE_RUNS = 8

interface Server {
  name: string
  start(): Promise<SqlDatabase>
  dialect: SqlDialect
  timeType: string
}

const servers: Server[] = [
  { name: 'PostgreSQL', start: startPostgresql, dialect: 'postgresql', timeType: 'timestamp' },
  { name: 'DuckDB', start: openDuckdb, dialect: 'standard', timeType: 'timestamp' },
  { name: 'MariaDB', start: startMariadb, dialect: 'standard', timeType: 'datetime' }
]

const models = new Map<string, Promise<Model>>()
function fitOnce(name: string, make: () => Promise<Model>): Promise<Model> {
  if (!models.has(name)) models.set(name, make())
  return models.get(name)!
}

describe.each(servers)('$name', ({ start, dialect, timeType }) => {
  let database: SqlDatabase
  beforeAll(async () => {
    database = await start()
  }, 90_000)
  afterAll(() => database.close())

  /** Stores `stored` in columns of their natural types, and expects Margin's answers for `table`. */
  async function expectAgreement(model: Model, table: Table, stored = table) {
    const sql = dialectFor(dialect, [])
    const types = {
      number: 'double precision',
      date: timeType,
      category: 'varchar(200)',
      text: 'varchar(200)'
    }
    const definitions = stored.columns.map(({ name, type }) => `${sql.identifier(name)} ${types[type]}`)
    const literals = stored.columns.map((column) =>
      valuesOf(column).map((value, row) =>
        value === null ? 'NULL' : sql.text(String(column.type === 'date' ? cellAt(column, row) : value))
      )
    )
    const values = Array.from(
      allRows(stored.rowCount),
      (row) => `(${row}, ${literals.map((cells) => cells[row])})`
    )
    await database.run('DROP TABLE IF EXISTS cells')
    await database.run(`CREATE TABLE cells (place integer, ${definitions})`)
    await database.run(`INSERT INTO cells VALUES ${values}`)

    const { names, rows } = await database.run(modelAsSql(model, { dialect, table: 'cells', note: true }))
    const ownCount = 1 + stored.columns.length
    expect(names.slice(0, ownCount + 1)).toEqual([
      'place',
      ...stored.columns.map(({ name }) => name),
      'prediction'
    ])
    const inOrder = rows.toSorted((a, b) => Number(a[0]) - Number(b[0]))
    await expectAnswersInColumns(model, table, {
      added: names.slice(ownCount),
      rows: inOrder.map((row) => row.slice(ownCount))
    })
  }

  test.each(exportCases)('%s', async (name, target, settings) => {
    await expectAgreement(await fitOnce(name, () => fitCase(target, settings)), newRows)
  })

  test.each(Array.from({ length: RECIPE_RUNS }, (_, run) => run))('random recipe %i', async (run) => {
    const { table, target, settings } = randomRecipe(1, run)
    await expectAgreement(await fitOnce(`recipe ${run}`, () => fit(table, target, settings)), newRows)
  })

  test('the parts of dates are right in every century', async () => {
    const values = Float64Array.from(allRows(300), (row) => -26_000 + 251 * row + (row % 4) / 4)
    const days: Table = { rowCount: 300, columns: [{ name: 'day', type: 'date', hasTime: true, values }] }
    const table = withFormulas(days, [{ name: 'parts', text: 'YEAR([day]) + 40 * MONTH([day])' }])
    const columns = [...table.columns, ...tableOf({ y: [...allRows(300)] }).columns]
    await expectAgreement(
      await fit({ ...table, columns }, 'y', { kernel: 'linear', features: ['parts', 'day'] }),
      days
    )
  })

  test('a formula cuts and joins texts', async () => {
    const text = `UPPER(MID([shop], 6, 1)) & SUBSTITUTE(LEFT([shop], 2), "s", "\\")`
    const model = await fit(withFormulas(training, [{ name: 'made', text }]), 'amount', {
      features: ['made']
    })
    await expectAgreement(model, newRows)
  })

  test.each(['rbf', 'polynomial', 'learnt'] as const)(
    'no extreme cell fails the query of a %s model',
    async (kernel) => {
      const x = bracketed(awkward.number)
      const formulas = [
        { name: 'bell', text: `EXP(-(${x} ^ 2))` },
        { name: 'growth', text: `2 ^ ${x}` }
      ]
      // MariaDB fails where a product overflows, and standard SQL has no way to guard one cheaply.
      if (dialect === 'postgresql')
        formulas.push({ name: 'product', text: `${x} * ${x} + ${x} / 1000 + ${x}` })
      const features = [awkward.number, ...formulas.map(({ name }) => name)]
      const model = await fit(withFormulas(training, formulas), 'two', { features, kernel, kernelSteps: 5 })
      const extremes = tableOf({ [awkward.number]: [-40, 1e3, 1e200, -1.7e308, 1e-200, 1e-305, 0.5] })
      await expectAgreement(model, extremes)
    }
  )

  test.runIf(dialect === 'postgresql')('text is read as the training file was', async () => {
    for (const cells of [...writtenNumbers, ...writtenDates]) {
      const { table } = await read(['x\ty', ...cells.map((cell, row) => `${cell}\t${row}`)].join('\n'))
      await expectAgreement(
        await fit(table, 'y', { kernel: 'linear', features: ['x'] }),
        table,
        tableOf({ x: cells })
      )
    }
  })
})

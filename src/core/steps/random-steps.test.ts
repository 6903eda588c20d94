// Seeded random lists of steps, against the same queries in SQLite. STEP_RUNS gives a longer run.
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { Memo } from '../memo'
import { type Random, seededRandom } from '../numeric/random'
import { tableOf } from '../pipeline/testing/tables'
import { firstRows, type Table } from '../table/table'
import { runSteps } from './run'
import type { Step } from './step'
import { contextOf } from './testing/run'

const RUNS = Number(process.env.STEP_RUNS ?? 150)

/** A step, and a query of `t` that gives the same rows. The column `position` holds their order. */
type Pair = { step: Step; query: string }

function randomTables(random: Random) {
  const cells = <Cell>(count: number, make: () => Cell) =>
    Array.from({ length: count }, (_, row) => (row > 0 && random() < 0.15 ? null : make()))
  const whole = (limit: number) => Math.floor(limit * random())
  const sale = (count: number) => ({
    shop: cells(count, () => 'abcde'[whole(5)]),
    week: cells(count, () => whole(6)),
    amount: cells(count, () => whole(40) / 4 - 2)
  })
  return {
    sales: tableOf(sale(5 + whole(60))),
    returns: tableOf(sale(1 + whole(30))),
    shops: tableOf({ shop: ['c', 'a', 'z', 'd'], size: cells(4, () => whole(9)) })
  }
}

class PairMaker {
  private serial = 0
  private numbers = ['amount']
  private keys = ['shop', 'week']

  constructor(private readonly random: Random) {}

  private pick = <Item>(items: Item[]) => items[Math.floor(this.random() * items.length)]
  private someKeys = () => (this.random() < 0.5 ? this.keys : [this.pick(this.keys)])
  private columns = () => [...this.keys, ...this.numbers]

  private newNumber() {
    this.numbers.push(`n${++this.serial}`)
    return `n${this.serial}`
  }

  /** Returns a measure of one column, and an aggregate over the rows of `source` that `condition` selects. */
  private measure(column: string, source: string, condition: string) {
    const rows = `FROM ${source} r WHERE ${condition}`
    const values = `${rows} AND r.${column} NOT NULL`
    return this.pick([
      ['COUNT()', `SELECT count(*) ${rows}`],
      [`COUNT([${column}])`, `SELECT count(r.${column}) ${rows}`],
      [`DISTINCT([${column}])`, `SELECT count(DISTINCT r.${column}) ${rows}`],
      [`SUM([${column}])`, `SELECT iif(count(*) = 0, 0, sum(r.${column})) ${rows}`],
      [`AVERAGE([${column}] * 2)`, `SELECT avg(r.${column} * 2) ${rows}`],
      [`MEDIAN([${column}])`, `SELECT median(r.${column}) ${rows}`],
      [`MAX([${column}]) - MIN([${column}])`, `SELECT max(r.${column}) - min(r.${column}) ${rows}`],
      [`FIRST([${column}])`, `SELECT r.${column} ${values} ORDER BY r.position LIMIT 1`],
      [`LAST([${column}])`, `SELECT r.${column} ${values} ORDER BY r.position DESC LIMIT 1`]
    ])
  }

  private formula(): Pair {
    const left = this.pick(this.numbers)
    const right = this.pick(this.numbers)
    const sign = this.pick(['+', '-', '*'])
    const name = this.newNumber()
    return {
      step: { kind: 'formula', name, text: `[${left}] ${sign} [${right}] / 2` },
      query: `SELECT *, ${left} ${sign} ${right} / 2.0 AS ${name} FROM t`
    }
  }

  private where(): Pair {
    // No mean or product lands on this bound, so rounding cannot decide a row.
    const condition = `[${this.pick(this.numbers)}] ${this.pick(['<', '>'])} 2.1234567`
    const keep = this.random() < 0.5
    return {
      step: { kind: 'where', condition, keep },
      query: `SELECT * FROM t WHERE (${condition}) IS ${keep ? '' : 'NOT'} TRUE`
    }
  }

  private distinct(): Pair {
    const columns = this.someKeys()
    return {
      step: { kind: 'distinct', columns },
      query: `SELECT * FROM t WHERE position IN (SELECT min(position) FROM t GROUP BY ${columns})`
    }
  }

  private rename(): Pair {
    const from = this.pick(this.numbers)
    const to = `n${++this.serial}`
    const selected = this.columns().map((name) => (name === from ? `${from} AS ${to}` : name))
    this.numbers = this.numbers.map((name) => (name === from ? to : name))
    return { step: { kind: 'rename', renames: [{ from, to }] }, query: `SELECT position, ${selected} FROM t` }
  }

  private remove(): Pair {
    if (this.numbers.length < 2) return this.formula()
    const removed = this.pick(this.numbers)
    this.numbers = this.numbers.filter((name) => name !== removed)
    return {
      step: { kind: 'remove', columns: [removed] },
      query: `SELECT position, ${this.columns()} FROM t`
    }
  }

  private summarise(): Pair {
    const keys = this.someKeys()
    const isSameGroup = keys.map((key) => `r.${key} IS t.${key}`).join(' AND ')
    const made = [1, 2].map(() => this.measure(this.pick(this.numbers), 't', isSameGroup))
    this.keys = keys
    this.numbers = []
    const measures = made.map(([text]) => ({ name: this.newNumber(), text }))
    const selected = made.map(([, query], at) => `(${query}) AS ${measures[at].name}`)
    return {
      step: { kind: 'summarise', keys, summary: { measures, time: null, period: null } },
      query: `SELECT min(position) AS position, ${keys}, ${selected} FROM t GROUP BY ${keys}`
    }
  }

  private lookUp(): Pair {
    if (!this.keys.includes('shop') || this.numbers.includes('size')) return this.where()
    this.numbers.push('size')
    return {
      step: {
        kind: 'join',
        table: 'shops',
        on: [{ own: 'shop', other: 'shop' }],
        omitted: [],
        summary: null
      },
      query: 'SELECT t.*, size FROM t LEFT JOIN shops USING (shop)'
    }
  }

  private joinSummary(): Pair {
    const keys = this.someKeys()
    const [text, query] = this.measure(
      'amount',
      'returns',
      keys.map((key) => `r.${key} = t.${key}`).join(' AND ')
    )
    const name = this.newNumber()
    const on = keys.map((key) => ({ own: key, other: key }))
    const summary = { measures: [{ name, text }], time: null, period: null }
    const hasKey = keys.map((key) => `t.${key} NOT NULL`).join(' AND ')
    return {
      step: { kind: 'join', table: 'returns', on, omitted: [], summary },
      query: `SELECT *, iif(${hasKey}, (${query}), NULL) AS ${name} FROM t`
    }
  }

  private earlier(): Pair {
    if (!this.keys.includes('week')) return this.distinct()
    const groups = this.keys.includes('shop') && this.random() < 0.7 ? ['shop'] : []
    const column = this.pick(this.numbers)
    const back = this.pick([1, 2])
    const window = this.pick([1, 3])
    const name = this.newNumber()
    const conditions = [
      `t.week - r.week BETWEEN ${back} AND ${back + window - 1}`,
      ...groups.map((key) => `r.${key} IS t.${key}`)
    ]
    const values = [{ name, column, back, window }]
    return {
      step: { kind: 'earlier', time: 'week', unit: 'number', groups, values, ahead: 0 },
      query: `SELECT *, (SELECT avg(r.${column}) FROM t r WHERE ${conditions.join(' AND ')}) AS ${name} FROM t`
    }
  }

  next(): Pair {
    const { formula, where, distinct, rename, remove, summarise, lookUp, joinSummary, earlier } = this
    return this.pick([
      formula,
      where,
      distinct,
      rename,
      remove,
      summarise,
      lookUp,
      joinSummary,
      earlier
    ]).call(this)
  }
}

function databaseOf(tables: Record<string, Table>) {
  const database = new Database(':memory:')
  for (const [name, table] of Object.entries(tables)) {
    const names = ['position', ...table.columns.map((column) => column.name)]
    database.exec(`CREATE TABLE ${name} (${names})`)
    const insert = database.prepare(`INSERT INTO ${name} VALUES (${names.map(() => '?')})`)
    firstRows(table, table.rowCount).forEach((row, position) => insert.run(position, ...row))
  }
  return database
}

const roughly = (cell: unknown) =>
  typeof cell === 'number' ? expect.closeTo(cell, 9 - Math.log10(1 + Math.abs(cell))) : cell

test.each(Array.from({ length: RUNS }, (_, run) => run))('random steps %i', async (run) => {
  const random = seededRandom(1, `steps ${run}`)
  const { sales, ...others } = randomTables(random)
  const database = databaseOf({ t: sales, ...others })
  const maker = new PairMaker(random)
  // One memo serves every longer list, as it does while a user adds steps.
  const context = contextOf(others, new Memo(1 << 24))
  const steps: Step[] = []
  while (steps.length < 6) {
    const { step, query } = maker.next()
    steps.push(step)
    database.exec(`CREATE TABLE next AS ${query}; DROP TABLE t; ALTER TABLE next RENAME TO t`)
    const select = database.prepare('SELECT * FROM t ORDER BY position').raw()
    const expected = (select.all() as unknown[][]).map((row) => row.slice(1).map(roughly))
    const result = runSteps(sales, steps, context)
    if (expected.length === 0) return expect(result).rejects.toThrow('It leaves no rows.')

    const { table } = await result
    const names = select.columns().map(({ name }) => name)
    expect(['position', ...table.columns.map(({ name }) => name)]).toEqual(names)
    expect(firstRows(table, table.rowCount), JSON.stringify(steps)).toEqual(expected)
  }
})

import { describe, expect, test } from 'vitest'
import { Memo } from '../memo'
import { fit, tableOf } from '../pipeline/testing/tables'
import { columnsTiedToTarget } from '../table/lineage'
import { arraysOf, columnNamed, type Table } from '../table/table'
import { assembleFiles } from './assemble'
import { withCorrection } from './correct'
import { stepOfFormula } from './follow-renames'
import { runStepsForPrediction } from './for-prediction'
import { referToRows } from './row-references'
import { runSteps } from './run'
import type { Period, Step, StepOf } from './step'
import { cellsByName, contextOf, tableAfter, withDates } from './testing/run'

const orders = withDates(
  tableOf({ customer: ['ann', 'bob', 'ann', 'cy', 'ann', 'dee'], amount: [10, 20, 30, 40, 50, 60] }),
  'day',
  ['2024-01-01', '2024-01-20', '2024-02-29', '2024-02-10', '2024-03-01', '2024-03-31']
)

function perCustomer(measures: Record<string, string>, period: Period | null = null): Step {
  const listed = Object.entries(measures).map(([name, text]) => ({ name, text }))
  return { kind: 'summarise', keys: ['customer'], summary: { measures: listed, time: 'day', period } }
}

function joinOn(own: string, other: string): StepOf<'join'> {
  return { kind: 'join', table: 'people', on: [{ own, other }], omitted: [], summary: null }
}

describe('features before a date, and the outcome after it', () => {
  const outcomes = [{ name: 'returned', text: 'COUNT() > 0' }]
  const period = { cutoff: '2024-03-01', outcomeDays: 31, historyDays: 60, outcomes }
  const step = perCustomer({ spend: 'SUM([amount])', 'days since': 'CUTOFF() - MAX([day])' }, period)

  test('share no row, and leave out whoever was unknown at the cutoff', async () => {
    expect(cellsByName(await tableAfter(orders, [step]))).toEqual({
      customer: ['ann', 'bob', 'cy'],
      spend: [40, 20, 40],
      'days since': [1, 41, 20],
      returned: [1, 0, 0]
    })
  })

  test('a prediction takes a history of the same length from the latest rows', async () => {
    const request = { target: 'returned', needed: ['spend'], keepsAllRows: false }
    const { table } = await runStepsForPrediction(orders, [step], request, contextOf())
    expect(cellsByName(table)).toEqual({
      customer: ['ann', 'cy', 'dee'],
      spend: [80, 40, 60],
      'days since': [31, 51, 1]
    })
    const march = await tableAfter(orders, [{ kind: 'where', condition: '[amount] > 45', keep: true }])
    await expect(runStepsForPrediction(march, [step], request, contextOf())).rejects.toThrow(
      'features cover 60 days, and these rows cover only 31 days'
    )
  })
})

describe('a join', () => {
  test('counts its matches, and names keys that found none', async () => {
    const people = tableOf({ name: ['Ann', 'bob', 'eve'], amount: [1, 2, 3] })
    const { table, effects } = await runSteps(orders, [joinOn('customer', 'name')], contextOf({ people }))
    expect(cellsByName(table)['amount (people)']).toEqual([1, 2, 1, null, 1, null])
    expect(effects[0]?.notes).toEqual([{ code: 'matched', rows: 4, of: 6, examples: ['cy', 'dee'] }])
  })

  test('matches codes with the numbers that a spreadsheet made of them', async () => {
    const people = tableOf({ code: ['010', '030', 'x'], age: [1, 2, 3] })
    const table = await tableAfter(orders, [joinOn('amount', 'code')], { people })
    expect(cellsByName(table).age).toEqual([1, null, 2, null, null, null])
  })

  test('never multiplies rows', async () => {
    const people = tableOf({ name: ['bob', 'bob'], age: [1, 2] })
    await expect(tableAfter(orders, [joinOn('customer', 'name')], { people })).rejects.toThrow(
      '“people” has 2 rows for “bob”'
    )
  })
})

test('earlier values go by the calendar, and the next periods get rows', async () => {
  const months = ['2024-04-30', '2024-01-31', '2024-02-29', '2024-04-30', '2024-03-31']
  const shops = tableOf({
    shop: ['a', 'a', 'a', 'b', 'b'],
    town: ['x', 'x', 'x', 'y', 'y'],
    sold: [4, 1, 2, 9, 7]
  })
  const values = [
    { name: 'last', column: 'sold', back: 1, window: 1 },
    { name: 'mean', column: 'sold', back: 1, window: 3 }
  ]
  const step: Step = { kind: 'earlier', time: 'month', unit: 'month', groups: ['shop'], values, ahead: 1 }
  const table = await tableAfter(withDates(shops, 'month', months), [step])
  expect(cellsByName(table)).toMatchObject({
    month: [...months, '2024-05-31', '2024-05-31'],
    town: ['x', 'x', 'x', 'y', 'y', 'x', 'y'],
    sold: [4, 1, 2, 9, 7, null, null],
    last: [null, null, 1, 7, null, 4, 9],
    mean: [1.5, null, 1, 7, null, 3, 8]
  })
  expect(columnsTiedToTarget(table.columns, 'sold')).toEqual([])
})

describe('corrections and selections', () => {
  const may = tableOf({ name: ['ann', 'bob', 'cy'], age: [30, 400, 50] })
  const corrections = withCorrection(may, [], { row: 1, column: 'age', text: '40' })
  const steps: Step[] = [
    { kind: 'formula', name: 'twice', text: '2 * [age]' },
    { kind: 'correct', corrections },
    { kind: 'selection', rows: referToRows(may, [0]), keep: false }
  ]

  test('follow their rows when an update moves them, and keep the old value', async () => {
    const june = tableOf({ name: ['dee', 'cy', 'ann', 'bob'], age: [400, 50, 30, 400] })
    const table = await tableAfter(june, steps)
    expect(cellsByName(table)).toEqual({
      name: ['dee', 'cy', 'bob'],
      age: [400, 50, 40],
      twice: [800, 100, 80]
    })
    expect(columnNamed(table, 'age').corrected).toEqual([{ row: 2, old: 400 }])
  })

  test('give way when the file itself has changed the cell', async () => {
    const june = tableOf({ name: ['ann', 'bob', 'cy'], age: [30, 41, 50] })
    const { table, effects } = await runSteps(june, steps, contextOf())
    expect(cellsByName(table).age).toEqual([41, 50])
    expect(effects[1]?.notes).toEqual([{ code: 'stale-corrections', count: 1 }])
  })

  test('typing the old value takes a correction back, and a word in a column of numbers is refused', () => {
    expect(withCorrection(may, corrections, { row: 1, column: 'age', text: '400' })).toEqual([])
    expect(() => withCorrection(may, [], { row: 1, column: 'age', text: 'forty' })).toThrow('holds numbers')
  })
})

test('a step that no longer fits names the column that is missing', async () => {
  await expect(tableAfter(orders, [perCustomer({ spend: 'SUM([amounts])' })])).rejects.toThrow(
    'Step 1 cannot run. There is no column named “amounts”. Did you mean “amount”?'
  )
})

test('changing a step computes only what depends on it', async () => {
  const context = contextOf({}, new Memo(1 << 20))
  async function run(factor: number) {
    const steps: Step[] = [
      { kind: 'formula', name: 'taxed', text: `[amount] * ${factor}` },
      { kind: 'formula', name: 'half', text: '[amount] / 2' },
      perCustomer({ gross: 'SUM([taxed])', net: 'SUM([half])' }),
      { kind: 'formula', name: 'both', text: '[gross] + [net]' },
      { kind: 'formula', name: 'log', text: 'LN([net])' }
    ]
    return (await runSteps(orders, steps, context)).table
  }
  const before = await run(2)
  const after = await run(3)
  const cellsOf = (table: Table, name: string) => arraysOf(columnNamed(table, name))[0]
  const recomputed = after.columns.filter(({ name }) => cellsOf(after, name) !== cellsOf(before, name))
  expect(recomputed.map(({ name }) => name)).toEqual(['gross', 'both'])
})

test('a feature that a step computed from the target is refused', async () => {
  const rows = Array.from({ length: 80 }, (_, row) => row)
  const sales = tableOf({
    customer: rows.map((row) => `c${row % 40}`),
    amount: rows.map((row) => (row * 37) % 101),
    age: rows.map((row) => (row * 7) % 53)
  })
  const measures = [
    { name: 'spend', text: 'SUM([amount])' },
    { name: 'largest', text: 'MAX([amount])' },
    { name: 'years', text: 'MAX([age])' }
  ]
  const table = await tableAfter(sales, [
    { kind: 'summarise', keys: ['customer'], summary: { measures, time: null, period: null } },
    { kind: 'formula', name: 'root', text: 'SQRT([spend])' },
    { kind: 'rename', renames: [{ from: 'root', to: 'size' }] }
  ])
  await expect(fit(table, 'spend', { features: ['years', 'size'] })).rejects.toThrow(/“size”.*“spend”/)
  expect(columnsTiedToTarget(table.columns, 'spend')).toEqual(expect.arrayContaining(['largest', 'size']))
  expect((await fit(table, 'spend', { features: ['years'] })).settings.features).toEqual(['years'])
})

test('a folder named COLUMN=VALUE adds a column, and a workbook or an archive of such a name does not', () => {
  const table = tableOf({ amount: [1, 2] })
  const cellsFrom = (name: string) =>
    cellsByName(assembleFiles([{ mode: 'stack', files: [{ name, table }] }], null))
  expect(cellsFrom('year=2024/part-0.parquet')).toEqual({ amount: [1, 2], year: [2024, 2024] })
  expect(cellsFrom('year=2024.xlsx/Sheet1')).toEqual({ amount: [1, 2] })
  expect(cellsFrom('year=2024.xlsm/Sheet1')).toEqual({ amount: [1, 2] })
  expect(cellsFrom('region=north/year=2024.zip/a.csv')).toEqual({
    amount: [1, 2],
    region: ['north', 'north']
  })
})

test('a formula’s step is found through later renames, whatever had its name before', () => {
  const rename = (from: string, to: string): Step => ({ kind: 'rename', renames: [{ from, to }] })
  const steps: Step[] = [rename('a', 'b'), rename('b', 'c'), { kind: 'formula', name: 'b', text: '2 * [c]' }]
  expect(stepOfFormula(steps, 'b')).toBe(2)
  expect(stepOfFormula([...steps, rename('b', 'd')], 'd')).toBe(2)
})

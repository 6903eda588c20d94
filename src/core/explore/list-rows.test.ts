import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { columnOf, tableOf } from '../pipeline/testing/tables'
import { cellAt, type Column, type Table } from '../table/table'
import { unattended } from '../work'
import type { Filter } from './filter'
import { listRows, pageOf } from './list-rows'
import { sortRows } from './sort-rows'
import { each } from './testing/rows'

const day = (iso: string) => Date.parse(`${iso}Z`) / 86_400_000
const times = ['2007-11-09T00:00', '2007-11-30T23:59', '2007-12-01T00:00', '2008-01-01T08:10']
const seen: Column = {
  name: 'seen',
  type: 'date',
  hasTime: true,
  values: Float64Array.of(...times.map(day), NaN)
}
const { columns } = tableOf({
  town: ['Oslo', 'New York', 'york (UK)', null, 'Oslo'],
  size: [39.1, 139, -39.5, 1200, null],
  share: [0.3, 0.29, 0, 0.4, 40]
})
const table: Table = { rowCount: 5, columns: [...columns, seen] }

const list = async (search: string, filters: Filter[] = [], order: Int32Array | null = null) => [
  ...(await listRows(table, { search, filters }, order, unattended))
]

describe('sorting', () => {
  test('agrees with a stable comparison sort, missing values last', () => {
    const cell = fc.oneof(fc.double({ noDefaultInfinity: true }), fc.constantFrom(0, -0, 1, -1, NaN))
    const property = fc.property(fc.array(cell, { maxLength: 60 }), fc.boolean(), (cells, descending) => {
      const rows = [...cells.keys()]
      const sign = descending ? -1 : 1
      const expected = rows
        .filter((row) => !Number.isNaN(cells[row]))
        .sort((a, b) => sign * (cells[a] - cells[b]))
      expect([...sortRows(columnOf('x', cells), descending)]).toEqual([
        ...expected,
        ...rows.filter((row) => Number.isNaN(cells[row]))
      ])
    })
    fc.assert(property, { seed: 1, numRuns: 100 })
  })

  test.each([0, 21_000])('orders text as people do, beside %i more levels', (more) => {
    const levels = ['item 10', 'Zoe', 'item 9', 'Émile', 'adam', ...each(more, (row) => `zz${row}`)]
    const column: Column = { name: 't', type: 'text', levels, codes: Int32Array.from([-1, ...levels.keys()]) }
    const sorted = Array.from(sortRows(column, false), (row) => cellAt(column, row))
    expect([...sorted.slice(0, 5), sorted.at(-1)]).toEqual([
      'adam',
      'Émile',
      'item 9',
      'item 10',
      'Zoe',
      null
    ])
  })
})

test.each([
  ['YORK', [1, 2]],
  ['(uk', [2]],
  ['.*', []],
  ['york 139', [1]],
  ['"new york"', [1]],
  ['"york new"', []],
  ['39', [0]],
  ['39,1', [0]],
  ['-39', [2]],
  ['0.3', [0]],
  ['1,200', [3]],
  ['2007', [0, 1, 2]],
  ['2007-11', [0, 1]],
  ['2008-01-01 08:10', [3]],
  ['2008-01-01 08:09', []],
  ['  ', [0, 1, 2, 3, 4]]
])('a search for %s finds rows %j', async (search, rows) => {
  expect(await list(search)).toEqual(rows)
})

describe('filters', () => {
  test.each<[string, Filter['test'], number[]]>([
    ['size', { kind: 'between', from: 39.1, to: 139 }, [0, 1]],
    ['size', { kind: 'between', from: null, to: 0 }, [2]],
    ['seen', { kind: 'between', from: null, to: day('2007-11-30T00:00') }, [0, 1]],
    ['town', { kind: 'among', levels: ['Oslo', '__proto__'] }, [0, 4]],
    ['town', { kind: 'contains', text: 'york' }, [1, 2]],
    ['town', { kind: 'missing' }, [3]]
  ])('%s %j keeps its rows, and its negation the others', async (column, test, rows) => {
    expect(await list('', [{ column, test, negated: false }])).toEqual(rows)
    expect(await list('', [{ column, test, negated: true }])).toEqual(
      [0, 1, 2, 3, 4].filter((row) => !rows.includes(row))
    )
  })

  test('combine with the search and the order, which they leave unchanged', async () => {
    const order = sortRows(columns[1], true)
    expect(await list('o', [{ column: 'size', test: { kind: 'missing' }, negated: true }], order)).toEqual([
      1, 0, 2
    ])
    expect([...order]).toEqual([3, 1, 0, 2, 4])
  })

  test('refuse a test that does not suit the column', async () => {
    await expect(
      list('', [{ column: 'size', test: { kind: 'contains', text: '3' }, negated: false }])
    ).rejects.toThrow(/“size” does not suit a number/)
  })
})

test('a page gives cells as they are shown', () => {
  expect(pageOf(table, [3, 99], [columns[0], seen])).toEqual([
    { row: 3, cells: [null, '2008-01-01 08:10:00'] }
  ])
  const long = tableOf({ note: ['x'.repeat(5000)] })
  expect(pageOf(long, [0], long.columns)[0].cells).toEqual([`${'x'.repeat(1000)}…`])
})

import { expect, test } from 'vitest'
import type { NumberColumn } from '../table/table'
import { columnsUnknownAhead } from './future-rows'

const byDay = { by: 'time', column: 'day' } as const
const column = (name: string, missingRows: number[]) =>
  ({
    name,
    type: 'number',
    values: Float64Array.from({ length: 40 }, (_, row) => (missingRows.includes(row) ? NaN : row))
  }) as NumberColumn

function unknownAmong(
  features: NumberColumn[],
  rowsWithoutTarget: number[],
  split: Parameters<typeof columnsUnknownAhead>[3] = byDay
) {
  const table = {
    rowCount: 40,
    columns: [column('day', []), column('sales', rowsWithoutTarget), ...features]
  }
  return columnsUnknownAhead(table, features, 'sales', split)
}

const orders = column('orders', [38, 39])
const yesterday = column('yesterday', [0, 39])

test('a column that every future row lacks is not known in advance', () => {
  const patchy = column('patchy', [1, 5, 9, 20, 38, 39])
  expect(unknownAmong([orders, yesterday, patchy], [38, 39])).toEqual(['orders'])
})

test('nothing follows from a missing target in the past, from rows in no order, or from empty future rows', () => {
  expect(unknownAmong([column('orders', [20]), yesterday], [20])).toEqual([])
  expect(unknownAmong([orders, yesterday], [38, 39], { by: 'random' })).toEqual([])
  expect(unknownAmong([orders], [38, 39])).toEqual([])
})

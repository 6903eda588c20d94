import { expect, test } from 'vitest'
import { MISSING, type Table } from './table'
import { takeRows } from './take-rows'

test('takes rows in the order given, keeps gaps, and drops the levels that are left out', () => {
  const table: Table = {
    rowCount: 4,
    columns: [
      { name: 'x', type: 'number', values: Float64Array.of(1, NaN, 3, 4), decimalMark: ',' },
      { name: 'kind', type: 'category', codes: Int32Array.of(0, 2, MISSING, 1), levels: ['a', 'b', 'c'] }
    ]
  }
  expect(takeRows(table, Int32Array.of(2, 1, 0))).toEqual({
    rowCount: 3,
    columns: [
      { name: 'x', type: 'number', values: Float64Array.of(3, NaN, 1), decimalMark: ',' },
      { name: 'kind', type: 'category', codes: Int32Array.of(MISSING, 1, 0), levels: ['a', 'c'] }
    ]
  })
})

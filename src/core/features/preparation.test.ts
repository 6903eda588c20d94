import { describe, expect, test } from 'vitest'
import { tableOf } from '../pipeline/testing/tables'
import { allRows, type Table } from '../table/table'
import { encodeRecords, encodeRows } from './encode'
import type { Scaling } from './feature-kind'
import { fitPreparation, preparedColumnNames } from './preparation'

function prepared(table: Table, scaling: Scaling, training = allRows(table.rowCount)) {
  const preparation = fitPreparation(table, training, {
    features: table.columns.map(({ name }) => name),
    scale: scaling,
    transforms: []
  })
  return { preparation, values: [...encodeRows(preparation, table, allRows(table.rowCount)).values] }
}

describe('numbers', () => {
  const table = tableOf({ x: [1, 3, null, 8] })

  test('a missing value takes the median, and then counts in the scale', () => {
    expect(prepared(table, 'none').values).toEqual([1, 3, 3, 8])
    expect(prepared(table, 'minmax').values).toEqual([0, 2 / 7, 2 / 7, 1])
    const deviation = Math.sqrt(26.75 / 4)
    expect(prepared(table, 'standard').values).toEqual(
      [1, 3, 3, 8].map((x) => expect.closeTo((x - 3.75) / deviation, 12))
    )
  })

  test('only the training rows are learnt from', () => {
    expect(prepared(table, 'minmax', Int32Array.of(0, 1)).values).toEqual([0, 1, 0.5, 3.5])
  })

  test('a constant column is only shifted, also when its value has no exact sum', () => {
    expect(prepared(tableOf({ x: [0.1, 0.1, 0.1, 5] }), 'standard', Int32Array.of(0, 1, 2)).values).toEqual([
      0, 0, 0, 4.9
    ])
  })

  test('a large offset costs no digits', () => {
    expect(prepared(tableOf({ x: [1e15 + 1, 1e15 + 3] }), 'standard').values).toEqual([-1, 1])
  })

  test('values whose squares overflow are refused by name', () => {
    expect(() => prepared(tableOf({ huge: [1e200, -1e200] }), 'standard')).toThrow(/“huge”/)
  })
})

describe('categories', () => {
  test('each level seen has a column, the missing one too, and an unseen level has none', () => {
    const { preparation, values } = prepared(
      tableOf({ c: ['b', '__proto__', null, 'new'] }),
      'standard',
      Int32Array.of(0, 1, 2)
    )
    expect(preparedColumnNames(preparation)).toEqual(['c = __proto__', 'c = b', 'c = (missing)'])
    expect(values).toEqual([0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0])
    expect([...encodeRecords(preparation, [['b'], ['__proto__'], [null], ['new']]).values]).toEqual(values)
  })

  test('past 100 levels the rarest share a column', () => {
    const common = Array.from({ length: 99 }, (_, level) => `common ${level}`)
    const { preparation } = prepared(tableOf({ c: ['rare a', 'rare b', ...common, ...common] }), 'none')
    expect(preparation.columns).toBe(100)
    expect(preparation.features[0]).toMatchObject({ pooled: ['rare a', 'rare b'] })
    expect(encodeRecords(preparation, [['rare b']]).values.indexOf(1)).toBe(99)
  })
})

import { describe, expect, test } from 'vitest'
import type { Column } from '../table/table'
import { exclusionOf } from './exclusion'
import { defaultTarget } from './guess-target'
import { columnOf, sampleTable, tableOf } from '../pipeline/testing/tables'

const each = <Value>(rows: number, make: (row: number) => Value) =>
  Array.from({ length: rows }, (_, row) => make(row))
const scattered = (row: number) => (row * 7919) % 10_007

function exclusion(column: Column, leading = false) {
  const rowCount = ('values' in column ? column.values : column.codes).length
  const others = ['a', 'b'].map((name) => columnOf(name, each(rowCount, Math.sin)))
  return exclusionOf({ rowCount, columns: leading ? [column, ...others] : [...others, column] }, column)
}

describe('columns that start unticked', () => {
  test.each(['id', 'customerID', 'PassengerId', 'CUSTOMERID', 'order_no', 'Sample Number', 'index'])(
    '%s names rows',
    (name) => {
      expect(exclusion(columnOf(name, each(100, scattered)))).toBe('identifier')
    }
  )

  test.each([
    ['air quality index', (row: number) => scattered(row) % 60],
    ['Mach number', (row: number) => row / 7],
    ['store_id', (row: number) => row % 4],
    ['amount paid', scattered],
    ['income', scattered]
  ])('%s is a feature', (name, make) => {
    expect(exclusion(columnOf(name, each(100, make)))).toBeNull()
  })

  test('a leading count is an identifier, and a short run of years is not', () => {
    expect(
      exclusion(
        columnOf(
          'n',
          each(30, (row) => row + 1)
        ),
        true
      )
    ).toBe('identifier')
    expect(
      exclusion(
        columnOf(
          'customer',
          each(300, (row) => 5000 + 3 * row)
        ),
        true
      )
    ).toBe('identifier')
    expect(
      exclusion(
        columnOf(
          'when',
          each(30, (row) => 1990 + row)
        ),
        true
      )
    ).toBeNull()
    const line = tableOf({ x: each(30, (row) => row), y: each(30, Math.sin) })
    expect(exclusionOf(line, line.columns[0])).toBeNull()
  })

  test('row numbers are an identifier wherever they stand, and in any order', () => {
    expect(
      exclusion(
        columnOf(
          'k',
          each(101, (row) => (37 * row) % 101)
        )
      )
    ).toBe('identifier')
  })

  test.each<[string, (row: number) => string | number]>([
    ['k1', (row) => `p${row % 40}@example.com`],
    ['k2', (row) => `Pat Doe <p${row % 40}@example.com>`],
    ['k3', (row) => `+44 20 7946 ${1000 + (row % 50)}`],
    ['k4', (row) => `(415) 555-${1000 + (row % 50)}`],
    ['k5', (row) => 4_155_550_000 + scattered(row)],
    ['Tel', (row) => 5_550_000 + (row % 30)],
    [
      'k6',
      (row) =>
        `${['Anna', 'Yusuf', 'Priya', 'Zebulon'][row % 4]} ${['Okafor', 'Lindqvist', 'Abara'][row % 3]}`
    ],
    ['k7', (row) => `${['Okafor', 'Lindqvist', 'Abara'][row % 3]}, ${['Mr. Z', 'Mrs. Q'][row % 2]}`],
    ['Surname', (row) => ['Okafor', 'Lindqvist', 'Abara'][row % 3]]
  ])('%s holds personal data', (name, make) => {
    expect(exclusion(columnOf(name, each(100, make)))).toBe('personal')
  })

  test.each<[string, (row: number) => string | number]>([
    ['city', (row) => ['San Jose', 'New York', 'St Paul', 'Fort Worth', 'Lyon'][row % 5]],
    ['product name', (row) => ['Blue Widget', 'Red Gadget', 'Steel Bolt'][row % 3]],
    ['firm', (row) => ['Smith Ltd', 'Miller GmbH', 'Jones Inc'][row % 3]],
    ['band', (row) => ['10000-20000', '20000-50000', '500-10000'][row % 3]],
    ['revenue', (row) => 1000 * (3_000_000 + scattered(row))],
    ['seconds', (row) => 1_700_000_000 + scattered(row)]
  ])('%s holds none', (name, make) => {
    expect(exclusion(columnOf(name, each(100, make)))).toBeNull()
  })

  test('constants, empty columns, text and dates each have their reason', () => {
    const asText = (cells: string[]) => ({ ...columnOf('c', cells), type: 'text' }) as Column
    expect(exclusion(columnOf('c', [2, 2, null]))).toBe('constant')
    expect(exclusion(columnOf('c', ['x', 'x', 'x']))).toBe('constant')
    expect(exclusion(columnOf('c', ['x', null, 'x']))).toBeNull()
    expect(exclusion(columnOf('c', [null, null, null]))).toBe('empty')
    expect(exclusion(asText(['a long note', 'another']))).toBe('text')
    expect(exclusion(asText(['A-1', 'A-2']))).toBe('identifier')
    expect(exclusion({ name: 'c', type: 'date', hasTime: false, values: Float64Array.of(1, 2) })).toBe('date')
  })
})

describe('the default target', () => {
  test.each([
    ['iris', 'species'],
    ['penguins', 'species'],
    ['breast-cancer', 'diagnosis'],
    ['concrete', 'compressive_strength']
  ])('of %s is %s', (name, target) => {
    expect(defaultTarget(sampleTable(name), name)).toBe(target)
  })

  const wave = each(20, Math.sin)
  const kind = each(20, (row) => 'pq'[row % 2])

  test('passes over what nobody would predict', () => {
    const table = tableOf({
      a: wave,
      kind,
      year: each(20, (row) => 2000 + (row % 3)),
      id: each(20, scattered),
      same: each(20, () => 1),
      note: each(20, (row) => (row < 3 ? `n${row}` : null))
    })
    expect(defaultTarget(table, 'data')).toBe('kind')
  })

  test('follows a name that marks it', () => {
    expect(defaultTarget(tableOf({ Label: kind, a: wave }), 'data')).toBe('Label')
    expect(defaultTarget(tableOf({ attrition: kind, a: wave }), 'Attrition')).toBe('attrition')
    expect(defaultTarget(tableOf({ x: wave, y: wave, kind }), 'data')).toBe('kind')
  })

  test('leaves a last column for a usual outcome only if it has missing values', () => {
    expect(defaultTarget(tableOf({ species: kind, weight: wave }), 'data')).toBe('weight')
    expect(defaultTarget(tableOf({ species: kind, weight: [null, ...wave.slice(1)] }), 'data')).toBe(
      'species'
    )
  })

  test.each([
    ['churn', { tenure: wave, churn: kind, monthly_charges: wave }],
    ['Status', { 'Marital status': kind, Status: kind, income: wave, Region: kind }],
    ['IsFraud', { IsFraud: kind, previous_fraud: kind, amount: wave }],
    ['sale_price', { area: wave, sale_price: wave, rooms: wave, agent: kind }],
    ['price', { area: wave, price: wave, Longitude: wave, Latitude: wave }],
    ['weight', { weight: wave, country: kind }]
  ])('is %s, though it is not last', (name, columns) =>
    expect(defaultTarget(tableOf(columns), 'export')).toBe(name)
  )

  test('needs two columns', () => {
    expect(() => defaultTarget(tableOf({ a: wave }), 'data')).toThrow(/one column/)
  })
})

import { expect, test } from 'vitest'
import { formatNumber, formatPercent, formatSeconds } from '#presentation/numbers'
import { counted, quotedList } from './phrases'
import { compareNames } from './table/compare-names'
import { parseNumber } from './table/parse-number'

test.each([
  [0, '0'],
  [10 / 3, '3.333'],
  [-5.00001, '−5'],
  [999.96, '1,000'],
  [123456.7, '123,457'],
  [0.00012346, '0.0001235'],
  [1e-7, '1e-7'],
  [2.5e-10, '2.5e-10'],
  [1e20, '1e20'],
  [Infinity, '∞']
])('writes %d as %s', (value, text) => expect(formatNumber(value)).toBe(text))

test('a number that Margin prints can be typed back', () => {
  for (const value of [250_000, 1234, -1_234_567, 1.234, 0.001234, -0.5, 2.5e-10, 1e20])
    expect(parseNumber(formatNumber(value))).toBe(value)
})

test('a share never rounds to all or to none', () => {
  expect([1, 0.99999, 0.956, 0.00001, 0].map((share) => formatPercent(share))).toEqual([
    '100.0%',
    '>99.9%',
    '95.6%',
    '<0.1%',
    '0.0%'
  ])
})

test('names sort as people expect', () => {
  expect(['b10', '10', 'B2', '-1', '2', '1.5', '1.25', 'a'].sort(compareNames)).toEqual([
    '-1',
    '1.25',
    '1.5',
    '2',
    '10',
    'a',
    'B2',
    'b10'
  ])
})

test('counts, lists and times read as sentences', () => {
  expect([counted(1, 'row'), counted(4601, 'class', 'classes')]).toEqual(['1 row', '4,601 classes'])
  expect([quotedList(['a']), quotedList(['a', 'b', 'c', 'd'], 2)]).toEqual(['“a”', '“a”, “b” and 2 more'])
  expect([0.0123, 2.34, 600].map(formatSeconds)).toEqual(['12 ms', '2.3 s', '10 min'])
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeAmbiguousNumber, mayGroupThousands, parseNumber } from './parse-number'

// oxfmt-ignore
const numbers: [string, number][] = [
  ['-12', -12], ['+3.5', 3.5], ['.5', 0.5], ['5.', 5], ['0,435', 0.435], ['-0', 0], [' 7 ', 7],
  ['1,234,567.8', 1234567.8], ['1.234.567,8', 1234567.8], ['1 234,5', 1234.5], ['1\u202f234,5', 1234.5],
  ['1\u00a0234', 1234], ["1'234.50", 1234.5], ['1’234.50', 1234.5], ['12,34,567.5', 1234567.5],
  ['$5,230.50', 5230.5], ['-$5', -5], ['$-5', -5], ['($75.50)', -75.5], ['$ (75.50)', -75.5], ['(3)', -3],
  ['1.234,50 €', 1234.5], ['R$ 9,90', 9.9], ['CHF 12.-', 12], ['12,- €', 12], ['99 kr', 99], ['USD 4', 4],
  [' $ -   ', 0], ['12.5%', 0.125], ['7 %', 0.07], ['-1,1%', -0.011], ['(5%)', -0.05], ['3‰', 0.003],
  ['−4.5', -4.5], ['–4', -4], ['123.45-', -123.45], ['2e3', 2000], ['1,5E-03', 0.0015], ['1.0D+02', 100], ['１２', 12]
]

test.each(numbers)('%j is %d', (text, value) => expect(parseNumber(text)).toBe(value))

// oxfmt-ignore
const others = [
  '', '-', '.', '1-2', '1.2.3', '1,23,4', '12 34', '1.234.5', '0x1F', '1e999', '--5', '-(5)', '$5%', '5 kg',
  '3+', '<5', '1/2', '12:30', '2024-03-28', '28.03.2024', 'E5', '1D2', 'Infinity', '1_000', 'USD'
]

test.each(others)('%j is no number', (text) => expect(parseNumber(text)).toBeNaN())

test('the decimal mark settles only what can be read both ways', () => {
  const both = (text: string) => [parseNumber(text, '.'), parseNumber(text, ',')]
  expect(both('1,234')).toEqual([1234, 1.234])
  expect(both('-12.500')).toEqual([-12.5, -12500])
  expect(both('1,234%')).toEqual([12.34, 0.01234])
  expect(both('0,234')).toEqual([0.234, 0.234])
  expect(both('1234.567')).toEqual([1234.567, 1234.567])
})

test('every double, and every decimal, reads as JavaScript reads it', () => {
  const decimal = fc.stringMatching(/^-?[1-9]\d{0,11}\.\d{1,12}$/)
  const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map(String)
  fc.assert(
    fc.property(fc.oneof(decimal, double), (text) => {
      expect(parseNumber(text)).toBe(Number(text))
      expect(parseNumber(text.replace('.', ','), ',')).toBe(Number(text))
    }),
    { seed: 1, numRuns: 3000 }
  )
})

test.each([
  ['1.250', '1250 or 1.25'],
  ['1,250', '1250 or 1,25'],
  ['1,255', '1255 or 1,2550'],
  ['10,000', '10000 or 10']
])('%s is ambiguous for someone who writes decimal commas', (typed, alternatives) => {
  expect(mayGroupThousands(typed, true)).toBe(true)
  expect(describeAmbiguousNumber(typed)).toBe(`${typed} can be read in two ways. Write ${alternatives}.`)
  expect(mayGroupThousands(typed, false)).toBe(false)
})

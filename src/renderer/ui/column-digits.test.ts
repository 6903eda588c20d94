import { expect, test } from 'vitest'
import { widenDigits, formatWithDigits } from './column-digits'

const formatColumn = (cells: (string | number)[], maxDigits?: number) =>
  cells.map((cell) => formatWithDigits(cell, widenDigits(undefined, cells), maxDigits))

test('a column’s numbers share their decimal places, and long fractions are rounded', () => {
  expect(formatColumn([5, 5.1, -4.25])).toEqual(['5.00', '5.10', '−4.25'])
  expect(formatColumn([2936.426349206349, '12.5'])).toEqual(['2936.4263', '12.5000'])
  expect(formatColumn([1998, 2024])).toEqual(['1998', '2024'])
  expect(formatColumn([123456789.25, 3])).toEqual(['123456789.25', '3.00'])
  expect(formatColumn([215340.77, 98000.1], 5)).toEqual(['215,341', '98,000'])
})

test('nothing but zero reads as zero, and what is no plain number stays as written', () => {
  expect(formatColumn([50000.5, 0.00012, 0])).toEqual(['50000.500', '0.00012', '0.000'])
  expect(formatColumn(['007', '1,5 €', '12345678901234567890', 1.5e-9])).toEqual([
    '007',
    '1,5 €',
    '12345678901234567890',
    '1.5e-9'
  ])
})

import { expect, test } from 'vitest'
import type { Matrix } from '../../numeric/matrix'
import { dominantValues } from './dominant-values'

const rows = 200
const columns = 60

function matrixOf(cell: (row: number, column: number) => number): Matrix {
  const values = Float64Array.from({ length: rows * columns }, (_, at) =>
    cell(Math.floor(at / columns), at % columns)
  )
  return { rows, columns, values, oneHotBlocks: [] }
}

test('a column’s usual value is its origin, and a column without one is centred', () => {
  const origin = dominantValues(
    matrixOf((row, column) => (column === 0 ? row : (row + column) % 7 ? -column : 1))
  )!
  expect(Math.abs(origin[0] - rows / 2)).toBeLessThan(5)
  expect([...origin.subarray(1)]).toEqual(Array.from({ length: columns - 1 }, (_, at) => -(at + 1)))
})

test('there is no such origin if too few cells would become 0', () => {
  expect(dominantValues(matrixOf((row, column) => (row + column) % 5))).toBeNull()
  expect(dominantValues(matrixOf((row, column) => (column < columns / 2 ? 3 : row)))).toBeNull()
})

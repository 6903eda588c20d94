import { hashOf, textHash } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Column, hasLevels } from './table'

const SAMPLE = 500
/** The chance, at most, that a new row equals one of the known rows without being a copy. */
const COINCIDENCE = 0.05

/** Numbers count to single precision, so that saving a file again with fewer digits changes nothing. */
function cellKeys(column: Column): (row: number) => number {
  if (!hasLevels(column)) return (row) => hashOf(Math.fround(column.values[row]))
  const known: number[] = []
  return (row) => (known[column.codes[row] + 1] ??= textHash(column.levels[column.codes[row]] ?? ''))
}

/** 32 bits for each row, equal where rows agree in these columns, in this table or another. Model files hold them. */
export function rowKeys(columns: Column[], rows: Int32Array): Int32Array {
  const keys = new Int32Array(rows.length)
  for (const keyOf of columns.map(cellKeys))
    for (let at = 0; at < rows.length; at++) keys[at] = avalanche(keys[at] + keyOf(rows[at])) + 1
  return keys
}

/** 32 bits for a whole set of rows, in any order. */
export function sumOfKeys(keys: Iterable<number>): number {
  let sum = 0
  for (const key of keys) sum = (sum + key) | 0
  return sum
}

/** Whether a row that equals one of these is a copy. In a few columns of few values, rows agree by chance. */
export function tellsRowsApart(columns: Column[], rows: Int32Array): boolean {
  const sample = new Int32Array(Math.min(SAMPLE, rows.length)).map(
    (_, at, { length }) => rows[Math.floor((at * rows.length) / length)]
  )
  let expected = rows.length
  for (const column of columns) {
    const alike = Map.groupBy(sample, cellKeys(column)).values()
    // The chance that two rows agree in this column.
    expected *= [...alike].reduce((sum, { length }) => sum + (length / sample.length) ** 2, 0)
    if (expected < COINCIDENCE) return true
  }
  return false
}

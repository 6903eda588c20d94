import { hashOf, textHash } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Column, hasLevels } from './table'

const SAMPLE_ROWS = 500
/** Rows can be told apart if a new row has less than this chance to equal a known one without being a copy. */
const MAX_CHANCE_MATCHES = 0.05

/** Numbers count to single precision, so that saving a file again with fewer digits changes nothing. */
function cellHasher(column: Column): (row: number) => number {
  if (!hasLevels(column)) return (row) => hashOf(Math.fround(column.values[row]))
  // The code of a missing value is −1, so each level's hash is kept at its code plus one.
  const levelHashes: number[] = []
  return (row) => {
    const code = column.codes[row]
    levelHashes[code + 1] ??= textHash(column.levels[code] ?? '')
    return levelHashes[code + 1]
  }
}

/** Returns 32 bits for each row, equal where rows agree in these columns, in this table or another. Model files hold them. */
export function rowKeys(columns: Column[], rows: Int32Array): Int32Array {
  const keys = new Int32Array(rows.length)
  for (const hashCell of columns.map(cellHasher))
    for (let at = 0; at < rows.length; at++) keys[at] = avalanche(keys[at] + hashCell(rows[at])) + 1
  return keys
}

/** Returns 32 bits for a whole set of rows, whatever their order. */
export function sumOfKeys(keys: Iterable<number>): number {
  let sum = 0
  for (const key of keys) sum = (sum + key) | 0
  return sum
}

/** Whether a row that equals one of these is a copy. In a few columns of few values, rows agree by chance. */
export function canTellRowsApart(columns: Column[], rows: Int32Array): boolean {
  const sampleSize = Math.min(SAMPLE_ROWS, rows.length)
  const sample = new Int32Array(sampleSize).map(
    (_, index) => rows[Math.floor((index * rows.length) / sampleSize)]
  )
  let expectedMatches = rows.length
  for (const column of columns) {
    let chanceToAgree = 0
    for (const group of Map.groupBy(sample, cellHasher(column)).values())
      chanceToAgree += (group.length / sampleSize) ** 2
    expectedMatches *= chanceToAgree
    if (expectedMatches < MAX_CHANCE_MATCHES) return true
  }
  return false
}

// Hashes rows, so that copies of training rows can be recognised in other tables.

import { hashOf, textHash } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Column, hasLevels } from './table'

const SAMPLE_ROWS = 500
/** The highest acceptable probability that a new row equals a known row by chance. */
const MAX_CHANCE_MATCHES = 0.05

/** Numbers are hashed in single precision, so that saving a file again with fewer digits does not change the hash. */
function cellHashes(column: Column, rows: Int32Array): Int32Array {
  const hashes = new Int32Array(rows.length)
  if (!hasLevels(column)) {
    const { values } = column
    for (let at = 0; at < rows.length; at++) hashes[at] = hashOf(Math.fround(values[rows[at]]))
    return hashes
  }
  // A level is hashed when it is first met. The code of a missing value is −1, so its hash is kept at its code plus
  // one.
  const { codes, levels } = column
  const levelHashes = new Int32Array(levels.length + 1)
  for (let at = 0; at < rows.length; at++) {
    const code = codes[rows[at]]
    levelHashes[code + 1] ||= textHash(levels[code] ?? '')
    hashes[at] = levelHashes[code + 1]
  }
  return hashes
}

function mixInto(keys: Int32Array, hashes: Int32Array): void {
  for (let at = 0; at < keys.length; at++) keys[at] = avalanche((keys[at] + hashes[at]) | 0) + 1
}

/**
 * Returns a 32-bit hash of each row's cells in `columns`. Equal rows have equal keys in any table. Model files store
 * these keys.
 */
export function rowKeys(columns: Column[], rows: Int32Array): Int32Array {
  const keys = new Int32Array(rows.length)
  for (const column of columns) mixInto(keys, cellHashes(column, rows))
  return keys
}

/** Returns a 32-bit hash of a set of rows that does not depend on their order. */
export function sumOfKeys(keys: Iterable<number>): number {
  let sum = 0
  for (const key of keys) sum = (sum + key) | 0
  return sum
}

/** Whether an equal row is probably a real copy. With few columns and few distinct values, rows are equal by chance. */
export function canTellRowsApart(columns: Column[], rows: Int32Array): boolean {
  const sampleSize = Math.min(SAMPLE_ROWS, rows.length)
  const sample = new Int32Array(sampleSize).map(
    (_, index) => rows[Math.floor((index * rows.length) / sampleSize)]
  )
  let expectedMatches = rows.length
  for (const column of columns) {
    let chanceToAgree = 0
    for (const group of Map.groupBy(cellHashes(column, sample), (hash) => hash).values())
      chanceToAgree += (group.length / sampleSize) ** 2
    expectedMatches *= chanceToAgree
    if (expectedMatches < MAX_CHANCE_MATCHES) return true
  }
  return false
}

import { hashOf } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Column, hasLevels } from '../table/table'
import type { Work } from '../work'

const EMPTY_SLOT = -1
const ROWS_BETWEEN_CHECKPOINTS = 100_000

export interface Duplicates {
  /** The rows that repeat an earlier row. */
  repeats: Int32Array
  /** The repeats together with the rows that they repeat. */
  repeatsAndOriginals: Int32Array
}

/** Finds the rows that are equal in all of `columns`. Rows with equal hashes are then compared cell by cell. */
export async function findDuplicates(columns: Column[], rowCount: number, work: Work): Promise<Duplicates> {
  const cells = columns.map((column) => (hasLevels(column) ? column.codes : column.values))
  const hashes = new Int32Array(rowCount)
  for (const column of cells) {
    for (let row = 0; row < rowCount; row++) hashes[row] = avalanche(hashes[row] + hashOf(column[row]))
    await work.checkpoint()
  }
  // `Object.is` makes NaN equal to NaN, and adding 0 makes −0 equal to 0.
  const areEqual = (a: number, b: number): boolean =>
    hashes[a] === hashes[b] && cells.every((column) => Object.is(column[a] + 0, column[b] + 0))
  // `slots` is a hash table with linear probing. It stores the first occurrence of each distinct row.
  const mask = 2 ** Math.ceil(Math.log2(1.5 * rowCount + 1)) - 1
  const slots = new Int32Array(mask + 1).fill(EMPTY_SLOT)
  const repeats: number[] = []
  const originals = new Set<number>()
  for (let row = 0; row < rowCount; row++) {
    let slot = hashes[row] & mask
    while (slots[slot] !== EMPTY_SLOT && !areEqual(slots[slot], row)) slot = (slot + 1) & mask
    if (slots[slot] === EMPTY_SLOT) slots[slot] = row
    else {
      repeats.push(row)
      originals.add(slots[slot])
    }
    if (row % ROWS_BETWEEN_CHECKPOINTS === 0) await work.checkpoint()
  }
  return {
    repeats: Int32Array.from(repeats),
    repeatsAndOriginals: Int32Array.from([...originals].concat(repeats)).sort()
  }
}

import { hashOf } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Column, hasLevels } from '../table/table'
import type { Work } from '../work'

export interface Duplicates {
  /** The rows that repeat an earlier one. */
  repeats: Int32Array
  /** Those, and the rows that they repeat. */
  involved: Int32Array
}

/** Rows that are equal in all of `columns`. A hash finds the candidates, and their cells decide. */
export async function findDuplicates(columns: Column[], rowCount: number, work: Work): Promise<Duplicates> {
  const cells = columns.map((column) => (hasLevels(column) ? column.codes : column.values))
  const hashes = new Int32Array(rowCount)
  for (const column of cells) {
    for (let row = 0; row < rowCount; row++) hashes[row] = avalanche(hashes[row] + hashOf(column[row]))
    await work.checkpoint()
  }
  const equal = (a: number, b: number): boolean =>
    hashes[a] === hashes[b] && cells.every((column) => Object.is(column[a] + 0, column[b] + 0))
  const mask = 2 ** Math.ceil(Math.log2(1.5 * rowCount + 1)) - 1
  const slots = new Int32Array(mask + 1).fill(-1)
  const repeats: number[] = []
  const originals = new Set<number>()
  for (let row = 0; row < rowCount; row++) {
    let slot = hashes[row] & mask
    while (slots[slot] >= 0 && !equal(slots[slot], row)) slot = (slot + 1) & mask
    if (slots[slot] < 0) slots[slot] = row
    else {
      repeats.push(row)
      originals.add(slots[slot])
    }
    if (row % 100_000 === 0) await work.checkpoint()
  }
  return {
    repeats: Int32Array.from(repeats),
    involved: Int32Array.from([...originals].concat(repeats)).sort()
  }
}

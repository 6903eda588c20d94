import { avalanche } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import { exclusionOf } from '../settings/defaults'
import { hasLevels, type Table } from '../table/table'
import { lossesOf, taskOf } from '../tasks/tasks'
import type { Tested } from '../tasks/tested'

const keysByTable = new WeakMap<Table, Float64Array>()

/** 52 bits for each row, equal where rows agree in every column that does not merely name them. */
function rowKeys(table: Table): Float64Array {
  const known = keysByTable.get(table)
  if (known) return known
  const [low, high] = [new Uint32Array(table.rowCount), new Uint32Array(table.rowCount)]
  for (const column of table.columns) {
    if (exclusionOf(table, column) === 'identifier') continue
    const words = hasLevels(column)
      ? column.codes
      : new Int32Array(column.values.map((value) => (Number.isNaN(value) ? Infinity : value + 0)).buffer)
    const shift = hasLevels(column) ? 0 : 1
    for (let at = 0; at < words.length; at++) {
      const row = at >> shift
      low[row] = avalanche(low[row] ^ words[at]) + 1
      high[row] = Math.imul(high[row], 0x9e3779b1) + low[row]
    }
  }
  const keys = Float64Array.from(low, (word, row) => word + 2 ** 32 * (high[row] >>> 12))
  keysByTable.set(table, keys)
  return keys
}

/** For each tested row, whether the training rows hold a copy of it. */
export function copiesAmong(table: Table, training: Int32Array, tested: Int32Array): boolean[] {
  const keys = rowKeys(table)
  const unmatched = new Set(Array.from(tested, (row) => keys[row]))
  for (const row of training) unmatched.delete(keys[row])
  return Array.from(tested, (row) => !unmatched.has(keys[row]))
}

/** Copies flatter from this share of the tested rows, if the others' loss is this many times the whole's. */
const NOTABLE_COPIES = 0.02
const NOTABLE_FLATTERY = 1.05

export interface Copies {
  count: number
  /** The headline metric on the rows that are no copies, if there are any. */
  without: number | null
}

/** Null unless the copies among the tested rows flatter the model. */
export function flatteringCopies(tested: Tested, copied: boolean[]): Copies | null {
  const losses = lossesOf(tested)
  const fresh = losses.filter((_, at) => !copied[at])
  const count = losses.length - fresh.length
  if (count < Math.max(2, NOTABLE_COPIES * losses.length)) return null
  if (fresh.length === 0) return { count, without: null }
  return meanOf(fresh) > NOTABLE_FLATTERY * meanOf(losses)
    ? { count, without: taskOf(tested).headline.at(meanOf(fresh)) }
    : null
}

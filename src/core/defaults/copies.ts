// Detects duplicate rows, and distinguishes them from different records that match by chance.
import { Memo } from '../memo'
import { avalanche } from '../numeric/random'
import { isProse } from '../settings/text-defaults'
import { rowKeys, canTellRowsApart } from '../table/row-keys'
import { allRows, arraysOf, type Column } from '../table/table'

/** Copies are ignored below about this share of the rows, since they would barely affect the metrics. */
const NOTABLE_SHARE = 0.02
/** The minimum ratio of repeated records to the number of matches expected by chance. */
const MIN_RATIO_TO_CHANCE = 3
const MIN_REPEATED_RECORDS = 3
const MAX_DISTINCT_ROWS = 20_000
/** With more columns than this, chance matches are assumed not to occur. */
const MAX_COLUMNS_TESTED = 200

/** The number of slots is a power of two. */
interface HashTable {
  slotKeys: Int32Array
  slotCounts: Int32Array
}

/** The table is made four times as large as it needs to be, so that few keys collide. */
function hashTableFor(keyCount: number): HashTable {
  const slotCount = 2 ** Math.ceil(Math.log2(4 * keyCount))
  return { slotKeys: new Int32Array(slotCount), slotCounts: new Int32Array(slotCount) }
}

/** Counts the pairs of equal keys. The keys are well-mixed hashes, so their low bits can index a hash table. */
function countEqualPairs(keys: Int32Array, { slotKeys, slotCounts }: HashTable): number {
  const mask = slotKeys.length - 1
  slotCounts.fill(0)
  let pairCount = 0
  for (let at = 0; at < keys.length; at++) {
    let slot = keys[at] & mask
    while (slotCounts[slot] > 0 && slotKeys[slot] !== keys[at]) slot = (slot + 1) & mask
    slotKeys[slot] = keys[at]
    pairCount += slotCounts[slot]
    slotCounts[slot]++
  }
  return pairCount
}

/**
 * Estimates how many pairs of different records would match in every column by chance. Columns are rarely
 * independent, so the estimate is based on near misses. It multiplies the number of pairs that match in all columns
 * but one by the odds of a match in the remaining column.
 */
function estimateChanceMatches(columns: Column[], distinctRows: Int32Array): number {
  const rows = distinctRows.subarray(0, MAX_DISTINCT_ROWS)
  const allPairCount = (rows.length * (rows.length - 1)) / 2
  // A row's key is the sum of its cells' keys, so a column can be removed from the key by subtraction.
  const keys = new Int32Array(rows.length)
  const keysByColumn = columns.map((column, index) => {
    const cellKeys = rowKeys([column], rows)
    for (let at = 0; at < keys.length; at++) {
      cellKeys[at] = avalanche(cellKeys[at] + index)
      keys[at] += cellKeys[at]
    }
    return cellKeys
  })
  const hashTable = hashTableFor(rows.length)
  const keysOfOthers = new Int32Array(rows.length)
  const estimates = keysByColumn.map((cellKeys) => {
    for (let at = 0; at < keys.length; at++) keysOfOthers[at] = keys[at] - cellKeys[at]
    const matchesInColumn = countEqualPairs(cellKeys, hashTable)
    const nearMisses = countEqualPairs(keysOfOthers, hashTable)
    return (nearMisses * matchesInColumn) / (allPairCount - matchesInColumn || 1)
  })
  // Scale the estimate from the sample to all rows. The number of pairs grows with the square of the row count.
  return Math.max(...estimates) * (distinctRows.length / rows.length) ** 2
}

/**
 * Counts the rows that repeat an earlier row in `columns`. Returns 0 if there are few, or if chance could explain
 * them.
 */
export function countCopies(columns: Column[], rowCount: number): number {
  return counts.get(columns.flatMap(arraysOf), rowCount, () => countCopiesAfresh(columns, rowCount))
}

/** Caches the counts, since choosing the defaults and evaluating each test set all count the same columns. */
const counts = new Memo(1 << 20)

function countCopiesAfresh(columns: Column[], rowCount: number): number {
  const rows = allRows(rowCount)
  if (!columns.some(isProse) && !canTellRowsApart(columns, rows)) return 0
  const keys = rowKeys(columns, rows)
  const sorted = keys.toSorted()
  // Each repeated record counts once, so that a large number of all-zero rows is not mistaken for copies.
  const repeated = new Set(sorted.filter((key, at) => key === sorted[at - 1]))
  if (repeated.size < Math.max(MIN_REPEATED_RECORDS, (NOTABLE_SHARE * rowCount) / 2)) return 0

  const firstRows = new Map<number, number>()
  for (let row = 0; row < keys.length; row++) {
    if (!firstRows.has(keys[row])) firstRows.set(keys[row], row)
  }
  const distinctRows = Int32Array.from(firstRows.values())
  const byChance = columns.length > MAX_COLUMNS_TESTED ? 0 : estimateChanceMatches(columns, distinctRows)
  return repeated.size > MIN_RATIO_TO_CHANCE * byChance ? rowCount - distinctRows.length : 0
}

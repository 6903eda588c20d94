// Detects duplicate rows, and distinguishes them from different records that match by chance.
import { avalanche } from '../numeric/random'
import { isProse } from '../settings/text-defaults'
import { rowKeys, canTellRowsApart } from '../table/row-keys'
import { allRows, type Column } from '../table/table'

/** Copies are ignored below about this share of the rows, since they would barely affect the metrics. */
const NOTABLE_SHARE = 0.02
/** The minimum ratio of repeated records to the number of matches expected by chance. */
const MIN_RATIO_TO_CHANCE = 3
const MIN_REPEATED_RECORDS = 3
const MAX_DISTINCT_ROWS = 20_000
/** With more columns than this, chance matches are assumed not to occur. */
const MAX_COLUMNS_TESTED = 200

function countEqualPairs(keys: Int32Array): number {
  const sorted = keys.toSorted()
  let pairCount = 0
  let run = 0
  for (let at = 1; at < sorted.length; at++) {
    run = sorted[at] === sorted[at - 1] ? run + 1 : 0
    pairCount += run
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
  const keysByColumn = columns.map((column, index) =>
    rowKeys([column], rows).map((key) => avalanche(key + index))
  )
  const keys = new Int32Array(rows.length)
  for (const cellKeys of keysByColumn) {
    for (let at = 0; at < keys.length; at++) keys[at] += cellKeys[at]
  }
  const estimates = keysByColumn.map((cellKeys) => {
    const matchesInColumn = countEqualPairs(cellKeys)
    const nearMisses = countEqualPairs(keys.map((key, at) => key - cellKeys[at]))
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

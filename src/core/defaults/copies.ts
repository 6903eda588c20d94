// Whether equal rows are copies of one record, or different records that happen to match.
import { avalanche } from '../numeric/random'
import { isProse } from '../settings/text-defaults'
import { rowKeys, canTellRowsApart } from '../table/row-keys'
import { allRows, type Column } from '../table/table'

/** Fewer copies than this share of the rows cannot move a score much. */
const NOTABLE_SHARE = 0.02
/** Equal rows must be this many times as frequent as chance would make them. */
const TIMES_CHANCE = 3
const MIN_REPEATED_RECORDS = 3
const MAX_DISTINCT_ROWS = 20_000
/** Two rows that agree in more columns than this do not do so by chance. */
const MAX_COLUMNS_TESTED = 200

function countEqualPairs(keys: Int32Array): number {
  const sorted = keys.toSorted()
  let pairs = 0
  let run = 0
  for (let at = 1; at < sorted.length; at++) {
    run = sorted[at] === sorted[at - 1] ? run + 1 : 0
    pairs += run
  }
  return pairs
}

/**
 * How many pairs of different records would match in every column by chance. Columns are seldom independent, so this is
 * judged from near misses: the pairs that match in all columns but one, times the odds of a match in that one.
 */
function estimateChanceMatches(columns: Column[], distinctRows: Int32Array): number {
  const rows = distinctRows.subarray(0, MAX_DISTINCT_ROWS)
  const allPairs = (rows.length * (rows.length - 1)) / 2
  // A row's key is the sum of its cells' keys, so that one column can be taken out of it again.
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
    return (nearMisses * matchesInColumn) / (allPairs - matchesInColumn || 1)
  })
  // The number of pairs grows with the square of the rows, of which only some were looked at.
  return Math.max(...estimates) * (distinctRows.length / rows.length) ** 2
}

/** How many rows are copies of an earlier row in these columns. It is 0 if they are few, or could match by chance. */
export function countCopies(columns: Column[], rowCount: number): number {
  const rows = allRows(rowCount)
  if (!columns.some(isProse) && !canTellRowsApart(columns, rows)) return 0
  const keys = rowKeys(columns, rows)
  const sorted = keys.toSorted()
  // A record counts once however often it recurs, so that a mass of all-zero rows is not taken for copies.
  const repeated = new Set(sorted.filter((key, at) => key === sorted[at - 1]))
  if (repeated.size < Math.max(MIN_REPEATED_RECORDS, (NOTABLE_SHARE * rowCount) / 2)) return 0

  const firstRows = new Map<number, number>()
  for (let row = 0; row < keys.length; row++) {
    if (!firstRows.has(keys[row])) firstRows.set(keys[row], row)
  }
  const distinctRows = Int32Array.from(firstRows.values())
  const byChance = columns.length > MAX_COLUMNS_TESTED ? 0 : estimateChanceMatches(columns, distinctRows)
  return repeated.size > TIMES_CHANCE * byChance ? rowCount - distinctRows.length : 0
}

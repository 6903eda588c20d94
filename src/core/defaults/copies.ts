// Whether equal rows are copies of one record, or different records that happen to match.
import { avalanche } from '../numeric/random'
import { isProse } from '../settings/text-defaults'
import { rowKeys, tellsRowsApart } from '../table/row-keys'
import { allRows, type Column } from '../table/table'

/** Fewer copies than this share of the rows cannot move a score much. */
const NOTABLE_SHARE = 0.02
/** Equal rows must be this many times as frequent as chance would make them. */
const TIMES_CHANCE = 3
const MOST_DISTINCT_ROWS = 20_000
/** With more columns than this, all of which agree, a match is no chance. */
const MOST_COLUMNS_TESTED = 200

/** How many pairs of the keys are equal. */
function equalPairs(keys: Int32Array): number {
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
function chanceMatches(columns: Column[], distinctRows: Int32Array): number {
  const rows = distinctRows.subarray(0, MOST_DISTINCT_ROWS)
  const allPairs = (rows.length * (rows.length - 1)) / 2
  // A row's key is the sum of its cells' keys, so that one column can be taken out of it again.
  const cellKeys = columns.map((column, place) =>
    rowKeys([column], rows).map((key) => avalanche(key + place))
  )
  const keys = cellKeys.reduce((sums, cells) => sums.map((sum, at) => sum + cells[at]))
  const byColumn = cellKeys.map((cells) => {
    const matching = equalPairs(cells)
    const nearMisses = equalPairs(keys.map((key, at) => key - cells[at]))
    return (nearMisses * matching) / (allPairs - matching || 1)
  })
  return Math.max(...byColumn) * (distinctRows.length / rows.length) ** 2
}

/** How many rows are copies of an earlier row in these columns. It is 0 if they are few, or could match by chance. */
export function countCopies(columns: Column[], rowCount: number): number {
  const rows = allRows(rowCount)
  if (!columns.some(isProse) && !tellsRowsApart(columns, rows)) return 0
  const keys = rowKeys(columns, rows)
  const sorted = keys.toSorted()
  // A record counts once however often it recurs, so that a mass of all-zero rows is not taken for copies.
  const repeated = new Set(sorted.filter((key, at) => key === sorted[at - 1]))
  if (repeated.size < Math.max(3, (NOTABLE_SHARE * rowCount) / 2)) return 0

  const firstRows = new Map<number, number>()
  keys.forEach((key, row) => firstRows.has(key) || firstRows.set(key, row))
  const distinctRows = Int32Array.from(firstRows.values())
  const byChance = columns.length > MOST_COLUMNS_TESTED ? 0 : chanceMatches(columns, distinctRows)
  return repeated.size > TIMES_CHANCE * byChance ? rowCount - distinctRows.length : 0
}

// Decides how to recognise the same record in an earlier table and a later one.
import { identifiesRows } from '../defaults/exclusion'
import { canTellRowsApart } from '../table/row-keys'
import { allRows, type Column, countMissing, hasLevels, type Table } from '../table/table'
import { cellsAgree, type ColumnPair, matchRows, NO_MATCH, sharedColumns } from './match-rows'

/** The sample size for distinguishing an identifier from a row counter. */
const SAMPLE_ROWS = 2000
/** The z-score that the test in `resembleMatches` must reach. */
const MIN_DEVIATIONS = 3
/** If more than this share of the changed rows are found under another number, the rows have been renumbered. */
const MAX_MOVED_SHARE = 0.1

export interface RowIdentity {
  /** The columns that both tables have, excluding row counters that are not the `key`. */
  pairs: ColumnPair[]
  /** The column that identifies each row in both tables, or null if there is none. */
  key: ColumnPair | null
  /** True if rows that are equal in all the `pairs` are the same record, and not equal by chance. */
  equalRowsAreSameRecord: boolean
}

/** True for an unnamed index, and for the numbers 1, 2, 3… or 0, 1, 2… in order. */
function isRowCounter(column: Column): boolean {
  if (column.identifier) return true
  if (column.type !== 'number') return false
  const [first] = column.values
  return (first === 0 || first === 1) && column.values.every((value, row) => value === first + row)
}

/** True for a counter that may restart, as it does wherever an earlier update appended a file's rows. */
function isRestartingCounter(column: Column): boolean {
  if (column.type !== 'number') return false
  const { values } = column
  const isFirst = (value: number): boolean => value === 0 || value === 1
  return (
    values.some((value) => value > 1) &&
    values.every((value, row) => isFirst(value) || value === values[row - 1] + 1)
  )
}

function isUnique(column: Column, { rowCount }: Table): boolean {
  if (countMissing(column) > 0) return false
  return (hasLevels(column) ? column.levels.length : new Set(column.values).size) === rowCount
}

/** True if these columns vary enough that two rows would not be equal in all of them by chance. */
function canDistinguishRows(pairs: ColumnPair[], earlierTable: Table): boolean {
  const columns = pairs.map(({ before }) => before)
  return canTellRowsApart(columns, allRows(earlierTable.rowCount))
}

/**
 * Tests whether a row number identifies the same record in both tables. Each later row is compared with its
 * match (the earlier row with the same number) and with the row after that match. Returns true if the cells
 * agree much more often with the match, by McNemar's test. The neighbouring row is the baseline, because
 * adjacent rows of a sorted table are similar anyway.
 */
function resembleMatches(dataPairs: ColumnPair[], matches: Int32Array, before: Table): boolean {
  const matched = allRows(matches.length).filter((row) => matches[row] !== NO_MATCH)
  const step = Math.ceil(matched.length / SAMPLE_ROWS)
  let unlikeNeighbourCount = 0
  let onlyLikeMatchCount = 0
  let onlyLikeNeighbourCount = 0
  for (let at = 0; at < matched.length; at += step) {
    const row = matched[at]
    for (const pair of dataPairs) {
      const isLikeMatch = cellsAgree(pair, matches[row], row)
      const isLikeNeighbour = cellsAgree(pair, (matches[row] + 1) % before.rowCount, row)
      if (!isLikeNeighbour) unlikeNeighbourCount++
      if (isLikeMatch && !isLikeNeighbour) onlyLikeMatchCount++
      if (isLikeNeighbour && !isLikeMatch) onlyLikeNeighbourCount++
    }
  }
  const excess = onlyLikeMatchCount - onlyLikeNeighbourCount
  const deviation = Math.sqrt(onlyLikeMatchCount + onlyLikeNeighbourCount)
  // The match must explain over half of the cells that differ from the neighbour, and must do so
  // significantly.
  return excess > unlikeNeighbourCount / 2 && excess >= MIN_DEVIATIONS * deviation
}

/** True if rows have moved to other numbers, as when one is inserted or deleted above them. */
function areRenumbered(dataPairs: ColumnPair[], matches: Int32Array, before: Table): boolean {
  if (!canDistinguishRows(dataPairs, before)) return false
  const changed = allRows(matches.length).filter(
    (row) => matches[row] !== NO_MATCH && !dataPairs.every((pair) => cellsAgree(pair, matches[row], row))
  )
  const moved = matchRows(dataPairs, allRows(before.rowCount), changed).filter((row) => row !== NO_MATCH)
  return moved.length > MAX_MOVED_SHARE * changed.length
}

/** True if the column numbers the rows in one table, and is also a counter or an identifier in the other. */
function isCounterPair({ before, after }: ColumnPair, earlierTable: Table): boolean {
  if (isRowCounter(before) && isRestartingCounter(after)) return true
  return (
    isRowCounter(after) &&
    (isRowCounter(before) || isRestartingCounter(before) || identifiesRows(earlierTable, before))
  )
}

export function rowIdentity(before: Table, after: Table): RowIdentity {
  const shared = sharedColumns(before, after)
  const counters = shared.filter((pair) => isCounterPair(pair, before))
  const counterSet = new Set(counters)
  const dataPairs = shared.filter((pair) => !counterSet.has(pair))
  const isUniqueInBoth = (pair: ColumnPair): boolean =>
    isUnique(pair.before, before) && isUnique(pair.after, after)

  const identifier = dataPairs.find((pair) => identifiesRows(before, pair.before) && isUniqueInBoth(pair))
  if (identifier) return { pairs: dataPairs, key: identifier, equalRowsAreSameRecord: true }

  // The numbers 1, 2, 3… may be identifiers, or may restart in each file. Comparing the other columns shows
  // which.
  const numbering = counters.filter(isUniqueInBoth).find((counter) => {
    const matches = matchRows([counter], allRows(before.rowCount), allRows(after.rowCount))
    return resembleMatches(dataPairs, matches, before) && !areRenumbered(dataPairs, matches, before)
  })
  if (numbering) return { pairs: [numbering, ...dataPairs], key: numbering, equalRowsAreSameRecord: true }
  return { pairs: dataPairs, key: null, equalRowsAreSameRecord: canDistinguishRows(dataPairs, before) }
}

// Decides what makes a row of a later table the same record as a row of an earlier one.
import { identifiesRows } from '../defaults/exclusion'
import { canTellRowsApart } from '../table/row-keys'
import { allRows, type Column, countMissing, hasLevels, type Table } from '../table/table'
import { cellsAgree, type ColumnPair, matchRows, NO_MATCH, sharedColumns } from './match-rows'

/** A sample of this many rows is enough to tell an identifier from a row counter. */
const SAMPLE_ROWS = 2000
/** Agreement must exceed chance by this many standard deviations. */
const MIN_DEVIATIONS = 3
/** If more than this share of the changed rows are found under another number, the rows have been renumbered. */
const MAX_MOVED_SHARE = 0.1

export interface RowIdentity {
  /** These are the columns that both tables have, apart from any row counter. */
  pairs: ColumnPair[]
  /** This column identifies each row in both tables, if any does. */
  key: ColumnPair | null
  /** True if rows that are equal in all the `pairs` are the same record, and not equal by chance. */
  equalMeansSame: boolean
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
function distinguishRows(pairs: ColumnPair[], earlierTable: Table): boolean {
  const columns = pairs.map(({ before }) => before)
  return canTellRowsApart(columns, allRows(earlierTable.rowCount))
}

/**
 * True if later rows resemble the earlier rows of the same number much more than they resemble the rows next to
 * those. The neighbours are the baseline, since in a sorted table they are similar too. This is McNemar's test
 * on the cells.
 */
function resembleMatches(dataPairs: ColumnPair[], matches: Int32Array, before: Table): boolean {
  const matched = allRows(matches.length).filter((row) => matches[row] !== NO_MATCH)
  const step = Math.ceil(matched.length / SAMPLE_ROWS)
  let unlikeNeighbour = 0
  let onlyLikeMatch = 0
  let onlyLikeNeighbour = 0
  for (let at = 0; at < matched.length; at += step) {
    const row = matched[at]
    for (const pair of dataPairs) {
      const isLikeMatch = cellsAgree(pair, matches[row], row)
      const isLikeNeighbour = cellsAgree(pair, (matches[row] + 1) % before.rowCount, row)
      if (!isLikeNeighbour) unlikeNeighbour++
      if (isLikeMatch && !isLikeNeighbour) onlyLikeMatch++
      if (isLikeNeighbour && !isLikeMatch) onlyLikeNeighbour++
    }
  }
  const excess = onlyLikeMatch - onlyLikeNeighbour
  const deviation = Math.sqrt(onlyLikeMatch + onlyLikeNeighbour)
  return excess > unlikeNeighbour / 2 && excess >= MIN_DEVIATIONS * deviation
}

/** True if rows have moved to other numbers, as when one is inserted or deleted above them. */
function areRenumbered(dataPairs: ColumnPair[], matches: Int32Array, before: Table): boolean {
  if (!distinguishRows(dataPairs, before)) return false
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
  if (identifier) return { pairs: dataPairs, key: identifier, equalMeansSame: true }

  // The numbers 1, 2, 3… may be identifiers, or may restart in each file. Only the other columns can tell.
  const numbering = counters.filter(isUniqueInBoth).find((counter) => {
    const matches = matchRows([counter], allRows(before.rowCount), allRows(after.rowCount))
    return resembleMatches(dataPairs, matches, before) && !areRenumbered(dataPairs, matches, before)
  })
  if (numbering) return { pairs: [numbering, ...dataPairs], key: numbering, equalMeansSame: true }
  return { pairs: dataPairs, key: null, equalMeansSame: distinguishRows(dataPairs, before) }
}

// What makes a row of a later table the same record as a row of an earlier one.
import { identifiesRows } from '../defaults/exclusion'
import { findNamed } from '../named'
import { tellsRowsApart } from '../table/row-keys'
import { allRows, type Column, countMissing, hasLevels, type Table } from '../table/table'
import { cellsAgree, type ColumnPair, matchRows, NO_MATCH, sharedColumns } from './match-rows'

/** So many rows are enough to tell an identifier from a row counter. */
const MOST_ROWS_JUDGED = 2000
/** Agreement must exceed chance by this many standard deviations. */
const LEAST_DEVIATIONS = 3
/** If more than this share of the changed rows are found under another number, the rows have been renumbered. */
const MOST_MOVED_SHARE = 0.1

export interface RowIdentity {
  /** The columns that both tables have, apart from a row counter. */
  pairs: ColumnPair[]
  /** The column that names each row in both tables, if there is one. */
  key: ColumnPair | null
  /** Rows that are equal in all the `pairs` are the same record, and not alike by chance. */
  telling: boolean
}

/** True for an unnamed index, and for the numbers 1, 2, 3… or 0, 1, 2… in order. */
function countsRows(column: Column): boolean {
  if (column.identifier) return true
  if (column.type !== 'number') return false
  const [first] = column.values
  return (first === 0 || first === 1) && column.values.every((value, row) => value === first + row)
}

/** True for a count that may start again, as it does wherever an earlier update added a file's rows. */
function countsInRuns(column: Column): boolean {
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

function tellsApart(pairs: ColumnPair[], { rowCount }: Table): boolean {
  return tellsRowsApart(
    pairs.map(([own]) => own),
    allRows(rowCount)
  )
}

/**
 * True if later rows are much more like the earlier rows of the same number than like the rows next to those.
 * Neighbours are the yardstick, since in a sorted table they are alike too. The test is McNemar's, on cells.
 */
function resembleNamesakes(cells: ColumnPair[], namesakes: Int32Array, before: Table): boolean {
  const matched = allRows(namesakes.length).filter((row) => namesakes[row] !== NO_MATCH)
  const step = Math.ceil(matched.length / MOST_ROWS_JUDGED)
  let unlikeNeighbour = 0
  let onlyLikeNamesake = 0
  let onlyLikeNeighbour = 0
  for (let at = 0; at < matched.length; at += step) {
    const row = matched[at]
    for (const pair of cells) {
      const isLikeNamesake = cellsAgree(pair, namesakes[row], row)
      const isLikeNeighbour = cellsAgree(pair, (namesakes[row] + 1) % before.rowCount, row)
      if (!isLikeNeighbour) unlikeNeighbour++
      if (isLikeNamesake && !isLikeNeighbour) onlyLikeNamesake++
      if (isLikeNeighbour && !isLikeNamesake) onlyLikeNeighbour++
    }
  }
  const excess = onlyLikeNamesake - onlyLikeNeighbour
  const deviation = Math.sqrt(onlyLikeNamesake + onlyLikeNeighbour)
  return excess > unlikeNeighbour / 2 && excess >= LEAST_DEVIATIONS * deviation
}

/** True if rows have moved to other numbers, as when one is inserted or deleted above them. */
function areRenumbered(cells: ColumnPair[], namesakes: Int32Array, before: Table): boolean {
  if (!tellsApart(cells, before)) return false
  const changed = allRows(namesakes.length).filter(
    (row) => namesakes[row] !== NO_MATCH && !cells.every((pair) => cellsAgree(pair, namesakes[row], row))
  )
  const moved = matchRows(cells, allRows(before.rowCount), changed).filter((row) => row !== NO_MATCH)
  return moved.length > MOST_MOVED_SHARE * changed.length
}

export function rowIdentity(before: Table, after: Table): RowIdentity {
  const shared = sharedColumns(before, after)
  const counters = shared.filter(
    ([own, other]) =>
      (countsRows(own) && countsInRuns(other)) ||
      (countsRows(other) && (countsRows(own) || countsInRuns(own) || identifiesRows(before, own)))
  )
  const counterColumns = counters.map(([own]) => own)
  const cells = shared.filter(([own]) => !findNamed(counterColumns, own.name))
  const isUniqueInBoth = ([own, other]: ColumnPair): boolean =>
    isUnique(own, before) && isUnique(other, after)

  const identifier = cells.find((pair) => identifiesRows(before, pair[0]) && isUniqueInBoth(pair))
  if (identifier) return { pairs: cells, key: identifier, telling: true }

  // The numbers 1, 2, 3… may be identifiers, or may count each file's rows afresh. Only the other cells can tell.
  const numbering = counters.filter(isUniqueInBoth).find((counter) => {
    const namesakes = matchRows([counter], allRows(before.rowCount), allRows(after.rowCount))
    return resembleNamesakes(cells, namesakes, before) && !areRenumbered(cells, namesakes, before)
  })
  if (numbering) return { pairs: [numbering, ...cells], key: numbering, telling: true }
  return { pairs: cells, key: null, telling: tellsApart(cells, before) }
}

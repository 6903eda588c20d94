// Classifies a file's rows as new, already in the dataset, or in the dataset with different values.
import { findNamed } from '../named'
import { rowKeys } from '../table/row-keys'
import { allRows, type Table } from '../table/table'
import { cellsAgree, type ColumnPair, matchRows, NO_MATCH, sharedColumns } from './match-rows'
import { type RowIdentity, rowIdentity } from './row-identity'

/** A shorter run of rows could be in both tables by chance. */
const MIN_RUN_ROWS = 10
/** Fewer altered rows than this cannot show that a file covers a later period. */
const MIN_PERIOD_ROWS = 10
/** The multiplier of the rolling hash in `containsRun`. */
const HASH_BASE = 0x01000193

/** Describes the file's rows that have the same identifier as a dataset row, but different values. */
export interface AlteredRows {
  /** The name of the identifier column. */
  column: string
  count: number
  /** The columns in which at least one of the rows differs. */
  changedColumns: string[]
  /** The share of the rows' cells that are unchanged, not counting the identifier. */
  unchangedShare: number
  /**
   * True if the rows seem to cover a later period: a date changed in all of them, or all have the same new
   * level, such as "June".
   */
  areLaterPeriod: boolean
}

export interface RowChanges {
  /** The number of rows in the dataset. */
  before: number
  /** The number of rows in the file. */
  after: number
  /** The number of the file's rows that are already in the dataset. Null if rows could be equal by chance. */
  alreadyPresent: number | null
  /**
   * True if the dataset has all the file's rows. If rows could be equal by chance, they must also be
   * consecutive and in the same order.
   */
  isAlreadyAdded: boolean
  altered: AlteredRows | null
}

/**
 * Like `rowIdentity`, but matches no rows if the tables share at most half of their columns. Two unrelated
 * tables may share a column such as "id", which then says nothing about their rows.
 */
function identityForUpdate(before: Table, after: Table): RowIdentity {
  const shared = sharedColumns(before, after)
  const isMostlyUnshared = ({ columns }: Table): boolean =>
    columns.filter(({ computed }) => !computed).length >= 2 * shared.length
  return isMostlyUnshared(before) && isMostlyUnshared(after)
    ? { pairs: [], key: null, equalRowsAreSameRecord: false }
    : rowIdentity(before, after)
}

/** Lists the file's rows that the dataset lacks, or has with different values. */
export function newRows(
  before: Table,
  after: Table,
  identity = identityForUpdate(before, after)
): Int32Array {
  const rows = allRows(after.rowCount)
  if (!identity.equalRowsAreSameRecord) return rows
  const matches = matchRows(identity.pairs, allRows(before.rowCount), rows, { once: true })
  return rows.filter((row) => matches[row] === NO_MATCH)
}

/** Finds, for each of the file's rows, the dataset's row that has the same identifier. */
export function matchByIdentifier(
  before: Table,
  after: Table,
  identity = identityForUpdate(before, after)
): Int32Array {
  if (!identity.key) return new Int32Array(after.rowCount).fill(NO_MATCH)
  return matchRows([identity.key], allRows(before.rowCount), allRows(after.rowCount))
}

/** True if a column that differs in every altered row could name the period that each file covers. */
function identifiesPeriod({ before, after }: ColumnPair): boolean {
  if (before.type === 'date') return true
  if (before.type !== 'category' || after.type !== 'category') return false
  return after.levels.length === 1 && !findNamed(before.levels, after.levels[0])
}

function findAlteredRows(
  before: Table,
  after: Table,
  identity: RowIdentity,
  unmatchedRows: Int32Array
): AlteredRows | null {
  const { key, pairs } = identity
  const matches = matchByIdentifier(before, after, identity)
  const altered = unmatchedRows.filter((row) => matches[row] !== NO_MATCH)
  if (!key || altered.length === 0) return null
  const columns = pairs
    .filter((pair) => pair !== key)
    .map((pair) => ({ pair, unchanged: altered.filter((row) => cellsAgree(pair, matches[row], row)).length }))
  const unchangedCells = columns.reduce((sum, { unchanged }) => sum + unchanged, 0)
  return {
    column: key.before.name,
    count: altered.length,
    changedColumns: columns
      .filter(({ unchanged }) => unchanged < altered.length)
      .map(({ pair }) => pair.before.name),
    unchangedShare: unchangedCells / (columns.length * altered.length),
    areLaterPeriod:
      altered.length >= MIN_PERIOD_ROWS &&
      columns.some(({ pair, unchanged }) => unchanged === 0 && identifiesPeriod(pair))
  }
}

/** True if the dataset contains the file's rows together and in order. This is a Rabin–Karp search on row hashes. */
function containsRun(before: Table, after: Table, pairs: ColumnPair[]): boolean {
  const length = after.rowCount
  if (pairs.length === 0 || length < MIN_RUN_ROWS) return false
  const fileRows = allRows(length)
  const datasetColumns = pairs.map((pair) => pair.before)
  const fileColumns = pairs.map((pair) => pair.after)
  const keys = rowKeys(datasetColumns, allRows(before.rowCount))
  const extend = (hash: number, key: number): number => (Math.imul(hash, HASH_BASE) + key) | 0
  const fileHash = rowKeys(fileColumns, fileRows).reduce(extend, 0)
  // The row that leaves the window has been multiplied by HASH_BASE to the power of `length`.
  const leavingWeight = fileRows.reduce((weight) => Math.imul(weight, HASH_BASE), 1)
  const runStartsAt = (first: number): boolean =>
    fileRows.every((row) => pairs.every((pair) => cellsAgree(pair, first + row, row)))

  let hash = 0
  for (let last = 0; last < keys.length; last++) {
    hash = extend(hash, keys[last])
    if (last >= length) hash = (hash - Math.imul(keys[last - length], leavingWeight)) | 0
    const first = last + 1 - length
    if (first >= 0 && hash === fileHash && runStartsAt(first)) return true
  }
  return false
}

export function rowChanges(before: Table, after: Table): RowChanges {
  const identity = identityForUpdate(before, after)
  const unmatchedRows = newRows(before, after, identity)
  return {
    before: before.rowCount,
    after: after.rowCount,
    alreadyPresent: identity.equalRowsAreSameRecord ? after.rowCount - unmatchedRows.length : null,
    isAlreadyAdded: identity.equalRowsAreSameRecord
      ? unmatchedRows.length === 0
      : containsRun(before, after, identity.pairs),
    altered: findAlteredRows(before, after, identity, unmatchedRows)
  }
}

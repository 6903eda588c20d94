// Which of a file's rows are new to a dataset, which it has already, and which it has with other values.
import { findNamed } from '../named'
import { rowKeys } from '../table/row-keys'
import { allRows, type Table } from '../table/table'
import { cellsAgree, type ColumnPair, matchRows, NO_MATCH, sharedColumns } from './match-rows'
import { type RowIdentity, rowIdentity } from './row-identity'

/** A shorter run of rows could be in both tables by chance. */
const LEAST_REPEATED_ROWS = 10
const HASH_BASE = 0x01000193

/** The file's rows that have the identifier of one of the dataset's, but other values. */
export interface AlteredRows {
  /** The identifier. */
  column: string
  count: number
  /** The columns in which any of them differs. */
  changedColumns: string[]
  /** The share of their other cells that are as they were. */
  keptShare: number
  /** They all have another date, or the same new label, as the rows of a later month do. */
  areLater: boolean
}

export interface RowChanges {
  before: number
  after: number
  /** The file's rows that the dataset has already. Null where equal rows may be so by chance. */
  same: number | null
  /** The dataset has all the file's rows. Where `same` is null, it has them together and in the same order. */
  repeated: boolean
  altered: AlteredRows | null
}

/** Two different tables may share a column such as "id", which then says nothing of their rows. */
function identityForUpdate(before: Table, after: Table): RowIdentity {
  const shared = sharedColumns(before, after)
  const isMostlyOwn = ({ columns }: Table): boolean =>
    columns.filter(({ computed }) => !computed).length >= 2 * shared.length
  return isMostlyOwn(before) && isMostlyOwn(after)
    ? { pairs: [], key: null, telling: false }
    : rowIdentity(before, after)
}

/** The file's rows that the dataset lacks, or has with other values. */
export function newRows(
  before: Table,
  after: Table,
  { pairs, telling } = identityForUpdate(before, after)
): Int32Array {
  const rows = allRows(after.rowCount)
  if (!telling) return rows
  const matches = matchRows(pairs, allRows(before.rowCount), rows, { once: true })
  return rows.filter((row) => matches[row] === NO_MATCH)
}

/** For each of the file's rows, the dataset's row that has the same identifier. */
export function namesakesOf(
  before: Table,
  after: Table,
  { key } = identityForUpdate(before, after)
): Int32Array {
  if (!key) return new Int32Array(after.rowCount).fill(NO_MATCH)
  return matchRows([key], allRows(before.rowCount), allRows(after.rowCount))
}

/** True if a column that differs in every altered row can be the period that each file covers. */
function marksPeriod([own, other]: ColumnPair): boolean {
  if (own.type === 'date') return true
  return (
    own.type === 'category' &&
    other.type === 'category' &&
    other.levels.length === 1 &&
    !findNamed(own.levels, other.levels[0])
  )
}

function alteredRows(
  before: Table,
  after: Table,
  identity: RowIdentity,
  fresh: Int32Array
): AlteredRows | null {
  const { key, pairs } = identity
  const namesakes = namesakesOf(before, after, identity)
  const altered = fresh.filter((row) => namesakes[row] !== NO_MATCH)
  if (!key || altered.length === 0) return null
  const columns = pairs
    .filter((pair) => pair !== key)
    .map((pair) => ({ pair, kept: altered.filter((row) => cellsAgree(pair, namesakes[row], row)).length }))
  const keptCells = columns.reduce((sum, { kept }) => sum + kept, 0)
  return {
    column: key[0].name,
    count: altered.length,
    changedColumns: columns.filter(({ kept }) => kept < altered.length).map(({ pair }) => pair[0].name),
    keptShare: keptCells / (columns.length * altered.length),
    areLater:
      altered.length >= LEAST_REPEATED_ROWS &&
      columns.some(({ pair, kept }) => kept === 0 && marksPeriod(pair))
  }
}

/** True if the dataset holds the file's rows together and in order. This is the search of Rabin and Karp. */
function holdsRun(before: Table, after: Table, pairs: ColumnPair[]): boolean {
  const length = after.rowCount
  if (pairs.length === 0 || length < LEAST_REPEATED_ROWS) return false
  const rows = allRows(length)
  const keys = rowKeys(
    pairs.map(([own]) => own),
    allRows(before.rowCount)
  )
  const extend = (hash: number, key: number): number => (Math.imul(hash, HASH_BASE) + key) | 0
  const wanted = rowKeys(
    pairs.map(([, other]) => other),
    rows
  ).reduce(extend, 0)
  const leavingWeight = rows.reduce((weight) => Math.imul(weight, HASH_BASE), 1)
  const startsAt = (first: number): boolean =>
    rows.every((row) => pairs.every((pair) => cellsAgree(pair, first + row, row)))
  let hash = 0
  for (let last = 0; last < keys.length; last++) {
    hash = extend(hash, keys[last])
    if (last >= length) hash = (hash - Math.imul(keys[last - length], leavingWeight)) | 0
    if (last + 1 >= length && hash === wanted && startsAt(last + 1 - length)) return true
  }
  return false
}

export function rowChanges(before: Table, after: Table): RowChanges {
  const identity = identityForUpdate(before, after)
  const fresh = newRows(before, after, identity)
  return {
    before: before.rowCount,
    after: after.rowCount,
    same: identity.telling ? after.rowCount - fresh.length : null,
    repeated: identity.telling ? fresh.length === 0 : holdsRun(before, after, identity.pairs),
    altered: alteredRows(before, after, identity, fresh)
  }
}

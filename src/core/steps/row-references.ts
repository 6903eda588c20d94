// Refers to rows by their cells, so that a correction or a selection follows its rows through an update.
import { identifiesRows } from '../defaults/exclusion'
import { avalanche } from '../numeric/random'
import { groupByColumn } from '../table/group-rows'
import { cellAt, type Column, countMissing, hasLevels, MISSING, type Table } from '../table/table'
import { NO_ROW } from '../table/take-rows'
import { neededColumn } from './context'
import type { RowReferences } from './step'

/** In a table without an identifier, a row is known by at most this many of its cells. */
const MAX_COLUMNS = 12
/** A hash joins 32 bits of one lane with 21 of the other, which a double holds exactly. */
const HIGH_LANE_SHIFT = 11
const LANE_SEEDS = [0x2545f491, 0x68e31da4]
const FNV_PRIME = 0x01000193

/** Finds an identifier column that has a different value in every row. */
function identifierOf(table: Table): Column | undefined {
  const isUnique = (column: Column): boolean =>
    countMissing(column) === 0 && groupByColumn(column).firstRows.length === table.rowCount
  return table.columns.find(
    (column) =>
      !column.computed && (column.derived?.isKey || identifiesRows(table, column)) && isUnique(column)
  )
}

const double = new Float64Array(1)
const halves = new Int32Array(double.buffer)

/** Unlike `hashOf`, this takes a seed, so that two values with the same hash in one lane differ in the other. */
function numberHash(value: number, seed: number): number {
  double[0] = Number.isNaN(value) ? -Infinity : value + 0
  return avalanche(avalanche(seed + halves[0]) + halves[1])
}

/** A level that spells a number has that number's hash, so that a change of the column's type loses no row. */
function levelHash(level: string, seed: number): number {
  if (String(Number(level)) === level) return numberHash(Number(level), seed)
  let hash = seed
  for (let at = 0; at < level.length; at++) hash = Math.imul(hash ^ level.charCodeAt(at), FNV_PRIME)
  return avalanche(hash)
}

function hashLane(columns: Column[], rowCount: number, seed: number): Uint32Array {
  const lane = new Uint32Array(rowCount)
  for (const column of columns) {
    if (hasLevels(column)) {
      const hashes = column.levels.map((level) => levelHash(level, seed))
      const missingHash = numberHash(NaN, seed)
      const { codes } = column
      for (let row = 0; row < rowCount; row++)
        lane[row] = avalanche(lane[row] + (codes[row] === MISSING ? missingHash : hashes[codes[row]]))
    } else {
      for (let row = 0; row < rowCount; row++)
        lane[row] = avalanche(lane[row] + numberHash(column.values[row], seed))
    }
  }
  return lane
}

/** Stored steps hold these hashes, so their calculation must never change. */
function rowHashes(table: Table, names: string[]): Float64Array {
  const columns = names.map((name) => neededColumn(table, name))
  const [low, high] = LANE_SEEDS.map((seed) => hashLane(columns, table.rowCount, seed))
  return Float64Array.from(low, (word, row) => (high[row] >>> HIGH_LANE_SHIFT) * 2 ** 32 + word)
}

/** Lists the rows that have each of the wanted hashes. */
function rowsByHash(hashes: Float64Array, wanted: number[]): Map<number, number[]> {
  const rows = new Map(wanted.map((hash): [number, number[]] => [hash, []]))
  hashes.forEach((hash, row) => rows.get(hash)?.push(row))
  return rows
}

export function referToRows(table: Table, rows: number[]): RowReferences {
  const identifier = identifierOf(table)
  const plainColumns = table.columns.filter(({ computed }) => !computed).slice(0, MAX_COLUMNS)
  const columns = (identifier ? [identifier] : plainColumns).map(({ name }) => name)
  const allHashes = rowHashes(table, columns)
  const hashes = rows.map((row) => allHashes[row])
  const occurrenceOfRow = new Int32Array(table.rowCount)
  for (const equalRows of rowsByHash(allHashes, hashes).values())
    equalRows.forEach((row, occurrence) => (occurrenceOfRow[row] = occurrence))
  return { columns, hashes, occurrences: rows.map((row) => occurrenceOfRow[row]) }
}

/** Finds each of the rows in a table. One that it no longer has is NO_ROW. */
export function findRows(table: Table, { columns, hashes, occurrences }: RowReferences): Int32Array {
  const rows = rowsByHash(rowHashes(table, columns), hashes)
  return Int32Array.from(hashes, (hash, at) => rows.get(hash)?.[occurrences[at]] ?? NO_ROW)
}

/** Names a row for the user: by its identifier if the references use one, and otherwise by its number. */
export function labelOfRow(table: Table, row: number, { columns }: RowReferences): string {
  if (columns.length > 1) return `row ${row + 1}`
  return `${columns[0]} ${cellAt(neededColumn(table, columns[0]), row)}`
}

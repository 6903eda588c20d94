import { findNamed } from '../named'
import { type Hash, hashWords, textHash } from '../numeric/hash'
import { originalColumn } from './numbers-as-levels'
import { type Column, hasLevels, MISSING, type Table } from './table'

const columnHashes = new WeakMap<Column, Hash>()

/** Returns a 64-bit hash of a table's column names and cells. It is not a cryptographic hash. */
export function fingerprint(table: Table): string {
  // Columns computed from other columns are skipped, so that models with and without them can be compared.
  const isImplied = ({ computed }: Column): boolean =>
    computed?.inputs.every((input) => findNamed(table.columns, input)) ?? false
  const columns = table.columns.filter((column) => !isImplied(column))
  const words = Uint32Array.from(columns.flatMap((column) => columnHash(originalColumn(column))))
  return hashWords(words)
    .map((word) => word.toString(16).padStart(8, '0'))
    .join('')
}

function columnHash(column: Column): Hash {
  const known = columnHashes.get(column)
  if (known) return known
  const [low, high] = hashWords(cellWords(column))
  const hash: Hash = [low ^ textHash(column.name), high]
  columnHashes.set(column, hash)
  return hash
}

/**
 * Converts the cells to 32-bit words that do not depend on the order of levels, NaN bit patterns or the sign of zero.
 */
function cellWords(column: Column): Uint32Array {
  if (!hasLevels(column)) {
    const cells = new Float64Array(column.values)
    for (let row = 0; row < cells.length; row++)
      cells[row] = Number.isNaN(cells[row]) ? -Infinity : cells[row] + 0
    return new Uint32Array(cells.buffer)
  }
  const levelHashes = Int32Array.from(column.levels, textHash)
  return new Uint32Array(column.codes.map((code) => levelHashes[code] ?? MISSING).buffer)
}

import { findNamed } from '../named'
import { textHash } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { asRead } from './numbers-as-levels'
import { type Column, hasLevels, type Table } from './table'

const hashes = new WeakMap<Column, [number, number]>()

/** 64 bits that tell one table's names and cells from another's. Not a defence against forgery. */
export function fingerprint(table: Table): string {
  // A column that is computed from the others adds nothing, so models with and without it can be compared.
  const isImplied = ({ computed }: Column): boolean =>
    !!computed?.inputs.every((input) => findNamed(table.columns, input))
  const words = Uint32Array.from(
    table.columns.filter((column) => !isImplied(column)).flatMap((column) => columnHash(asRead(column)))
  )
  return hashWords(words)
    .map((word) => word.toString(16).padStart(8, '0'))
    .join('')
}

function hashWords(words: Uint32Array): [number, number] {
  let low = words.length
  let high = 0x811c9dc5
  for (let index = 0; index < words.length; index++) {
    low = Math.imul(low ^ words[index], 0x9e3779b1)
    low ^= low >>> 15
    high = Math.imul(high ^ low, 0x85ebca6b)
    high ^= high >>> 13
  }
  return [avalanche(low), avalanche(high)]
}

function columnHash(column: Column): [number, number] {
  const known = hashes.get(column)
  if (known) return known
  const [low, high] = hashWords(cellWords(column))
  const hash: [number, number] = [low ^ textHash(column.name), high]
  hashes.set(column, hash)
  return hash
}

/** The same for equal cells, whatever the order of a dictionary or the bits of a NaN. */
function cellWords(column: Column): Uint32Array {
  if (!hasLevels(column)) {
    const cells = new Float64Array(column.values)
    for (let row = 0; row < cells.length; row++)
      cells[row] = Number.isNaN(cells[row]) ? -Infinity : cells[row] + 0
    return new Uint32Array(cells.buffer)
  }
  const levels = Int32Array.from(column.levels, textHash)
  return new Uint32Array(column.codes.map((code) => levels[code] ?? -1).buffer)
}

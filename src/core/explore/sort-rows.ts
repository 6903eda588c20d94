import { compareNames } from '../table/compare-names'
import { allRows, type Column, MISSING, hasLevels } from '../table/table'

/**
 * With more levels than this, locale-aware sorting takes seconds, so levels are sorted by `plainKey` instead.
 */
const MAX_COLLATED_LEVELS = 20_000
/** The number of values of one 16-bit digit in the radix sort. */
const DIGIT_VALUES = 1 << 16

/**
 * Returns all rows in the order of a column. Ties keep the table's order, and missing values come last in either
 * direction.
 */
export function sortRows(column: Column, descending: boolean): Int32Array {
  return orderOf(sortKeysOf(column), descending)
}

/** Returns a number for each cell that sorts as the cell does. It is NaN for a missing value. */
export function sortKeysOf(column: Column): Float64Array {
  if (!hasLevels(column)) return column.values
  const ranks = levelRanks(column.levels)
  const values = new Float64Array(column.codes.length)
  column.codes.forEach((code, row) => (values[row] = code === MISSING ? NaN : ranks[code]))
  return values
}

/** Returns the indexes that sort the values, with NaN last. This is a stable radix sort on 16 bits at a time. */
export function orderOf(values: Float64Array, descending = false): Int32Array {
  const words = sortableWords(values, descending)
  let order: Int32Array = allRows(values.length)
  let buffer: Int32Array = new Int32Array(values.length)
  const digitStarts = new Int32Array(DIGIT_VALUES + 1)
  for (const word of words) {
    for (const shift of [0, 16]) {
      digitStarts.fill(0)
      for (let at = 0; at < word.length; at++) digitStarts[((word[at] >>> shift) & 0xffff) + 1]++
      // A pass changes nothing if every value has the same digit.
      if (digitStarts[((word[0] >>> shift) & 0xffff) + 1] === word.length) continue
      for (let digit = 0; digit < DIGIT_VALUES; digit++) digitStarts[digit + 1] += digitStarts[digit]
      for (let at = 0; at < order.length; at++)
        buffer[digitStarts[(word[order[at]] >>> shift) & 0xffff]++] = order[at]
      const sorted = buffer
      buffer = order
      order = sorted
    }
  }
  return order
}

/**
 * Turns each double into two 32-bit words that sort as unsigned integers. For that, a negative number has all
 * its bits inverted, and a positive one has its sign bit set.
 */
function sortableWords(values: Float64Array, descending: boolean): [low: Uint32Array, high: Uint32Array] {
  const low = new Uint32Array(values.length)
  const high = new Uint32Array(values.length)
  const bits = new DataView(new ArrayBuffer(8))
  for (let at = 0; at < values.length; at++) {
    // Adding 0 turns −0 into 0.
    const value = (descending ? -values[at] : values[at]) + 0
    bits.setFloat64(0, value)
    if (Number.isNaN(value)) high[at] = 0xffffffff
    else {
      high[at] = value < 0 ? ~bits.getUint32(0) : bits.getUint32(0) | 0x80000000
      low[at] = value < 0 ? ~bits.getUint32(4) : bits.getUint32(4)
    }
  }
  return [low, high]
}

function levelRanks(levels: string[]): Int32Array {
  const codes = levels.map((_, code) => code)
  if (levels.length <= MAX_COLLATED_LEVELS) codes.sort((a, b) => compareNames(levels[a], levels[b]))
  else {
    const keys = levels.map(plainKey)
    codes.sort((a, b) => {
      if (keys[a] === keys[b]) return 0
      return keys[a] < keys[b] ? -1 : 1
    })
  }
  const ranks = new Int32Array(levels.length)
  codes.forEach((code, rank) => (ranks[code] = rank))
  return ranks
}

/**
 * Makes a sort key without case or accents. Each run of digits is prefixed with its length, so that "a9"
 * precedes "A10".
 */
function plainKey(level: string): string {
  return level
    .normalize('NFD')
    .toLowerCase()
    .replace(/\p{M}|0*(\d+)/gu, (_, digits?: string) =>
      digits ? `0${String.fromCharCode(digits.length)}${digits}` : ''
    )
}

import { hashOf } from '../numeric/hash'
import { type Column, MISSING, hasLevels, type LevelColumn } from '../table/table'
import { binOf, binsOver, type Extent, extentOf, NO_BINS } from './bins'
import { levelsContaining } from './filter'
import type { GroupLabels } from './groupings'

const PROFILE_BINS = 24
const PROFILE_LEVELS = 12

/** A summary of a column over all its rows: a histogram, or the counts of its most frequent levels. */
export interface ColumnCounts {
  distinct: number
  /** Only numbers and dates have an extent. */
  extent: Extent | null
  bars: GroupLabels
  counts: number[]
}

export function profileOf(column: Column): ColumnCounts {
  if (hasLevels(column)) return commonestLevels(column, PROFILE_LEVELS)
  const { values } = column
  const extent = extentOf(values)
  const bins = extent ? binsOver(extent, PROFILE_BINS) : NO_BINS
  const counts = new Int32Array(bins.count)
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) counts[binOf(bins, values[row])]++
  return { distinct: countDistinct(values), extent, bars: bins, counts: [...counts] }
}

/** Counts the levels that contain `text`, and returns the `limit` commonest. */
export function commonestLevels(column: LevelColumn, limit: number, text = ''): ColumnCounts {
  const counts = new Int32Array(column.levels.length)
  const { codes } = column
  for (let row = 0; row < codes.length; row++) if (codes[row] !== MISSING) counts[codes[row]]++
  const containsText = text ? levelsContaining(column, text) : null
  const matching: number[] = []
  for (let code = 0; code < counts.length; code++) {
    if (counts[code] > 0 && (!containsText || containsText[code])) matching.push(code)
  }
  const commonest = matching.sort((a, b) => counts[b] - counts[a]).slice(0, limit)
  return {
    distinct: matching.length,
    extent: null,
    bars: { code: 'names', names: commonest.map((code) => column.levels[code]), count: commonest.length },
    counts: commonest.map((code) => counts[code])
  }
}

/**
 * Counts distinct values with a hash table in a typed array. A Set of a million doubles is several times
 * slower and larger.
 */
function countDistinct(values: Float64Array): number {
  const mask = 2 ** Math.ceil(Math.log2(1.5 * values.length + 1)) - 1
  // NaN marks an empty slot.
  const slots = new Float64Array(mask + 1).fill(NaN)
  let distinct = 0
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (Number.isNaN(value)) continue
    let slot = hashOf(value) & mask
    while (slots[slot] !== value && !Number.isNaN(slots[slot])) slot = (slot + 1) & mask
    if (slots[slot] !== value) distinct++
    slots[slot] = value
  }
  return distinct
}

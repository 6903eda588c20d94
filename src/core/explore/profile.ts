import { formatNumber } from '#presentation/numbers'
import { hashOf } from '../numeric/hash'
import { type Column, formatDate, GAP, hasLevels, type LevelColumn, type ValueColumn } from '../table/table'
import { binOf, binsOver, extentOf } from './bins'
import { levelsContaining } from './filter'

const PROFILE_BINS = 24
const PROFILE_LEVELS = 12

export interface LevelCount {
  name: string
  rows: number
}

/** What a column's header shows, over all rows. */
export interface Profile {
  distinct: number
  /** The least and the greatest number or date, in words. */
  range: [string, string] | null
  /** A histogram, or the commonest levels. */
  bars: LevelCount[]
}

export function profileOf(column: Column): Profile {
  if (hasLevels(column)) {
    const { levels, total } = commonestLevels(column, PROFILE_LEVELS)
    return { distinct: total, range: null, bars: levels }
  }
  const extent = extentOf(column.values)
  if (!extent) return { distinct: 0, range: null, bars: [] }
  const bins = binsOver(extent, PROFILE_BINS)
  const counts = new Int32Array(bins.count)
  const { values } = column
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) counts[binOf(bins, values[row])]++
  return {
    distinct: countDistinct(values),
    range: [valueWords(column, extent.least), valueWords(column, extent.most)],
    bars: Array.from(counts, (rows, bin) => ({
      name: binWords(column, bins.start + bin * bins.width, bins.width, extent.whole),
      rows
    }))
  }
}

export function valueWords(column: ValueColumn, value: number, digits = 6): string {
  if (column.type === 'date') return formatDate(value, false)
  // Years and codes read badly with a thousands mark.
  return Number.isInteger(value) && Math.abs(value) < 10_000
    ? String(value).replace('-', '−')
    : formatNumber(value, digits)
}

/** "10 to 19" for whole numbers; otherwise "0.5 to 1", which leaves the upper end out. */
export function binWords(column: ValueColumn, start: number, width: number, whole: boolean): string {
  const words = (value: number): string =>
    column.type === 'date'
      ? formatDate(value, column.hasTime && width < 1)
      : valueWords(column, Math.abs(value) < width / 1e6 ? 0 : value, 12)
  const [from, to] = [words(start), words(start + width - Number(whole))]
  return from === to ? from : `${from} to ${to}`
}

/** The first `most` levels by their count, among the `total` that hold `text`. */
export function commonestLevels(
  column: LevelColumn,
  most: number,
  text = ''
): { levels: LevelCount[]; total: number } {
  const counts = new Int32Array(column.levels.length)
  const { codes } = column
  for (let row = 0; row < codes.length; row++) if (codes[row] !== GAP) counts[codes[row]]++
  const wanted = text ? levelsContaining(column, text) : null
  const matching: number[] = []
  counts.forEach((count, code) => count > 0 && wanted?.[code] !== 0 && matching.push(code))
  matching.sort((a, b) => counts[b] - counts[a])
  return {
    levels: matching.slice(0, most).map((code) => ({ name: column.levels[code], rows: counts[code] })),
    total: matching.length
  }
}

/** Open addressing in a typed array: a Set of a million doubles is several times slower and larger. */
function countDistinct(values: Float64Array): number {
  const mask = 2 ** Math.ceil(Math.log2(1.5 * values.length + 1)) - 1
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

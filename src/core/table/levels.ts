// The rules for a column of levels, wherever it comes from: a file, a formula or a step.
import { compareNames } from './compare-names'
import { countMissing, type LevelColumn, MISSING } from './table'

/** Columns with more levels keep the order of their rows, because sorting would be slow and of little use. */
export const MAX_SORTED_LEVELS = 20_000
/** The level count up to which a column is always a category, even if no level repeats. */
const FEW_LEVELS = 20

/** A column is a category if it has few levels, or at least two rows per level on average. */
export function levelTypeByCounts(levelCount: number, filledRows: number): LevelColumn['type'] {
  return levelCount <= FEW_LEVELS || levelCount <= filledRows / 2 ? 'category' : 'text'
}

export function levelTypeFor(column: LevelColumn): LevelColumn['type'] {
  return levelTypeByCounts(column.levels.length, column.codes.length - countMissing(column))
}

/** Puts a category's levels in the order of their names. */
export function withSortedLevels(column: LevelColumn): LevelColumn {
  const { type, levels, codes } = column
  if (type === 'text' || levels.length > MAX_SORTED_LEVELS) return column
  const order = [...levels.keys()].sort((one, other) => compareNames(levels[one], levels[other]))
  if (order.every((code, place) => code === place)) return column
  const newCodes = new Int32Array(levels.length)
  order.forEach((code, place) => (newCodes[code] = place))
  return {
    ...column,
    levels: order.map((code) => levels[code]),
    codes: codes.map((code) => (code === MISSING ? MISSING : newCodes[code]))
  }
}

import { counted } from '../phrases'
import { compareNames } from '../table/compare-names'
import { type Column, GAP, hasLevels, type LevelColumn } from '../table/table'
import { extentOf } from './bins'
import { valueWords } from './profile'
import { type Scope, valuesAt } from './scope'

/** Named places along an axis, and each row's place: −1 for a gap. */
export interface Lanes {
  names: string[]
  laneOf(row: number): number
}

const MOST_LANES = 30

/** Null for a column of values, unless its values are the target's classes. */
export function lanesOf(column: Column, { target, rows }: Scope): Lanes | null {
  if (target?.task === 'classify' && target.name === column.name)
    return { names: target.classes, laneOf: (row) => target.labels[row] }
  return hasLevels(column) ? levelLanes(column, rows) : null
}

/** A lane for each whole number of a short range, whose points would otherwise hide each other. */
export function countingLanes(column: Column, { rows }: Scope): Lanes | null {
  const extent = column.type === 'number' && extentOf(valuesAt(column.values, rows))
  if (!extent || !extent.whole || extent.most - extent.least >= MOST_LANES) return null
  return {
    names: Array.from({ length: extent.most - extent.least + 1 }, (_, lane) =>
      valueWords(column, extent.least + lane)
    ),
    laneOf: (row) => (Number.isNaN(column.values[row]) ? -1 : column.values[row] - extent.least)
  }
}

/** The commonest levels in the order of their names, and then one lane for all the others. */
function levelLanes({ codes, levels }: LevelColumn, rows: Int32Array): Lanes {
  const counts = new Int32Array(levels.length)
  const met: number[] = []
  for (const row of rows) if (codes[row] !== GAP && counts[codes[row]]++ === 0) met.push(codes[row])
  const shown =
    met.length > MOST_LANES ? met.sort((a, b) => counts[b] - counts[a]).slice(0, MOST_LANES - 1) : met
  shown.sort((a, b) => compareNames(levels[a], levels[b]))
  const lanes = new Int32Array(levels.length).fill(shown.length)
  shown.forEach((code, lane) => (lanes[code] = lane))
  const others = met.length - shown.length
  return {
    names: [...shown.map((code) => levels[code]), ...(others > 0 ? [`(${counted(others, 'other')})`] : [])],
    laneOf: (row) => (codes[row] === GAP ? -1 : lanes[codes[row]])
  }
}

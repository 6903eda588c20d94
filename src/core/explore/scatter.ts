import { valuesAt } from '../numeric/arrays'
import { categoryRange, paddedRange, type Range, type Viewport } from '../numeric/axis'
import { jitter } from '../numeric/hash'
import { encloses, type Loop } from '../numeric/loop'
import { sampleRows, seededRandom } from '../numeric/random'
import type { Column, ValueColumn } from '../table/table'
import { extentOf } from './bins'
import type { ExploredRows } from './explored-rows'
import { byCategory, byTarget, byWholeNumber, type GroupLabels } from './groupings'

const MOST_POINTS = 5000
/** How far a category's points lie from its place on the axis. */
const JITTER = 0.35

/** Its values are the column's own or, with `categories`, places among those. */
export interface ScatterAxis {
  column: Column
  range: Range
  categories?: GroupLabels
}

export interface ScatterPoints {
  x: ScatterAxis
  y: ScatterAxis
  groups: GroupLabels
  points: { x: Float64Array; y: Float64Array; rows: Int32Array; groups: Int32Array }
  /** The explored rows, those of them with a gap in either column, and those that the points stand for. */
  rowCount: number
  rowsWithMissing: number
  inView: number
}

interface Placement {
  axis: ScatterAxis
  /** In the order of the explored rows; NaN for a gap. */
  places: Float64Array
}

/** A long table is sampled within the viewport, so that zooming in brings more of its rows. */
export function scatterOf(
  columns: [Column, Column],
  explored: ExploredRows,
  viewport: Viewport | null
): ScatterPoints {
  const [x, y] = columns.map((column, side) => placement(column, explored, side))
  const complete = positionsWhere(explored, (at) => !Number.isNaN(x.places[at] + y.places[at]))
  const within = (place: number, [from, to]: [number, number]): boolean => place >= from && place <= to
  const inView =
    viewport && complete.length > MOST_POINTS
      ? complete.filter((at) => within(x.places[at], viewport.x) && within(y.places[at], viewport.y))
      : complete
  const drawn = sampleRows(inView, MOST_POINTS, seededRandom(0, 'scatter'))
  const rows = drawn.map((at) => explored.rows[at])
  const { labels: groups, groupOf } = byTarget(explored)
  return {
    x: x.axis,
    y: y.axis,
    groups,
    points: { x: valuesAt(x.places, drawn), y: valuesAt(y.places, drawn), rows, groups: rows.map(groupOf) },
    rowCount: explored.rows.length,
    rowsWithMissing: explored.rows.length - complete.length,
    inView: inView.length
  }
}

/** Every row inside a loop, drawn or not, but for those of the hidden groups. */
export function rowsInLoop(
  columns: [Column, Column],
  explored: ExploredRows,
  loop: Loop,
  hiddenGroups: number[]
): Int32Array {
  const [x, y] = columns.map((column, side) => placement(column, explored, side).places)
  const { groupOf } = byTarget(explored)
  const inside = encloses(loop)
  return explored.rows.filter((row, at) => inside(x[at], y[at]) && !hiddenGroups.includes(groupOf(row)))
}

function positionsWhere({ rows }: ExploredRows, test: (at: number) => boolean): Int32Array {
  const positions = new Int32Array(rows.length)
  let count = 0
  for (let at = 0; at < rows.length; at++) if (test(at)) positions[count++] = at
  return positions.subarray(0, count)
}

function placement(column: Column, explored: ExploredRows, side: number): Placement {
  const { rows } = explored
  const categories = byCategory(column, explored) ?? byWholeNumber(column, rows)
  if (!categories) {
    const places = valuesAt((column as ValueColumn).values, rows)
    const extent = extentOf(places)
    return { axis: { column, range: paddedRange(extent ? [extent.least, extent.most] : []) }, places }
  }
  const { labels, groupOf } = categories
  const places = new Float64Array(rows.length)
  rows.forEach((row, at) => {
    const group = groupOf(row)
    places[at] = group < 0 ? NaN : group + JITTER * jitter(row, side)
  })
  return { axis: { column, range: categoryRange(Math.max(1, labels.count)), categories: labels }, places }
}

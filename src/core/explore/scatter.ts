import { valuesAt } from '../numeric/arrays'
import { categoryRange, paddedRange, type Range, type Viewport } from '../numeric/axis'
import { jitter } from '../numeric/hash'
import { pointInPolygonTest, type Polygon } from '../numeric/polygon'
import { sampleRows, seededRandom } from '../numeric/random'
import type { Column, ValueColumn } from '../table/table'
import { extentOf } from './bins'
import type { ExploredRows } from './explored-rows'
import { groupByCategory, groupByTarget, groupByWholeNumber, type GroupLabels, NO_GROUP } from './groupings'

const MAX_POINTS = 5000
/** The maximum random offset of a point from its category's position on the axis. */
const JITTER = 0.35

/** An axis shows the column's values or, if `categories` is set, one position for each category. */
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
  /** The number of explored rows. */
  rowCount: number
  /** The number of rows that cannot be drawn, because a value is missing in either column. */
  rowsWithMissing: number
  /** The number of rows that the points were sampled from. */
  inView: number
}

interface Placement {
  axis: ScatterAxis
  /** One coordinate for each explored row, or NaN if its value is missing. */
  coordinates: Float64Array
}

/**
 * Computes the points of a scatter plot. A long table is sampled within the viewport, so zooming in shows
 * more rows.
 */
export function scatterOf(
  columns: [Column, Column],
  explored: ExploredRows,
  viewport: Viewport | null
): ScatterPoints {
  const x = placeOnAxis(columns[0], explored, 0)
  const y = placeOnAxis(columns[1], explored, 1)
  const complete = positionsWhere(
    explored,
    (index) => !Number.isNaN(x.coordinates[index] + y.coordinates[index])
  )
  let inView = complete
  if (viewport && complete.length > MAX_POINTS) {
    inView = complete.filter(
      (index) => isWithin(x.coordinates[index], viewport.x) && isWithin(y.coordinates[index], viewport.y)
    )
  }
  const drawn = sampleRows(inView, MAX_POINTS, seededRandom(0, 'scatter'))
  const rows = drawn.map((index) => explored.rows[index])
  const { labels: groups, groupOf } = groupByTarget(explored)
  return {
    x: x.axis,
    y: y.axis,
    groups,
    points: {
      x: valuesAt(x.coordinates, drawn),
      y: valuesAt(y.coordinates, drawn),
      rows,
      groups: rows.map(groupOf)
    },
    rowCount: explored.rows.length,
    rowsWithMissing: explored.rows.length - complete.length,
    inView: inView.length
  }
}

/**
 * Lists every row inside the lasso polygon, whether or not it was drawn. Rows of the hidden groups are left
 * out.
 */
export function rowsInLasso(
  columns: [Column, Column],
  explored: ExploredRows,
  loop: Polygon,
  hiddenGroups: number[]
): Int32Array {
  const [x, y] = columns.map((column, axisIndex) => placeOnAxis(column, explored, axisIndex).coordinates)
  const { groupOf } = groupByTarget(explored)
  const isInside = pointInPolygonTest(loop)
  return explored.rows.filter(
    (row, index) => isInside(x[index], y[index]) && !hiddenGroups.includes(groupOf(row))
  )
}

function isWithin(value: number, [from, to]: [number, number]): boolean {
  return value >= from && value <= to
}

function positionsWhere({ rows }: ExploredRows, test: (index: number) => boolean): Int32Array {
  const positions = new Int32Array(rows.length)
  let count = 0
  for (let index = 0; index < rows.length; index++) if (test(index)) positions[count++] = index
  return positions.subarray(0, count)
}

/** `axisIndex` is 0 for x and 1 for y, so that a row's jitter differs between the two. */
function placeOnAxis(column: Column, explored: ExploredRows, axisIndex: number): Placement {
  const { rows } = explored
  const categories = groupByCategory(column, explored) ?? groupByWholeNumber(column, rows)
  if (!categories) {
    const coordinates = valuesAt((column as ValueColumn).values, rows)
    const extent = extentOf(coordinates)
    return { axis: { column, range: paddedRange(extent ? [extent.min, extent.max] : []) }, coordinates }
  }
  const { labels, groupOf } = categories
  const coordinates = new Float64Array(rows.length)
  rows.forEach((row, index) => {
    const group = groupOf(row)
    coordinates[index] = group === NO_GROUP ? NaN : group + JITTER * jitter(row, axisIndex)
  })
  return {
    axis: { column, range: categoryRange(Math.max(1, labels.count)), categories: labels },
    coordinates
  }
}

import { avalanche, sampleRows, seededRandom } from '../numeric/random'
import type { Column, ValueColumn } from '../table/table'
import { type Axis, laneAxis, paddedRange, type Viewport } from '../numeric/axis'
import { encloses, type Loop } from '../numeric/loop'
import { extentOf } from './bins'
import { countingLanes, lanesOf } from './lanes'
import { type Groups, groupsOf, type Scope, valuesAt } from './scope'

const MOST_POINTS = 5000
/** The share of a lane over which its points are spread. */
const LANE_FILL = 0.7

export interface Scatter {
  x: Axis
  y: Axis
  groups: Groups
  points: { x: Float64Array; y: Float64Array; rows: Int32Array; groups: Int32Array }
  /** The scope's rows, those of them with a gap in either column, and those that the points stand for. */
  rowCount: number
  withGaps: number
  inView: number
}

interface Placement {
  axis: Axis
  /** In the order of the scope's rows; NaN for a gap. */
  places: Float64Array
}

/** A long table is sampled within the viewport, so that zooming in brings more of its rows. */
export function scatterOf(columns: [Column, Column], scope: Scope, viewport: Viewport | null): Scatter {
  const [x, y] = columns.map((column, side) => placement(column, scope, side))
  const complete = positionsWhere(scope, (at) => !Number.isNaN(x.places[at] + y.places[at]))
  const within = (place: number, [from, to]: [number, number]): boolean => place >= from && place <= to
  const inView =
    viewport && complete.length > MOST_POINTS
      ? complete.filter((at) => within(x.places[at], viewport.x) && within(y.places[at], viewport.y))
      : complete
  const drawn = sampleRows(inView, MOST_POINTS, seededRandom(0, 'scatter'))
  const rows = drawn.map((at) => scope.rows[at])
  const { groups, groupOf } = groupsOf(scope)
  return {
    x: x.axis,
    y: y.axis,
    groups,
    points: { x: valuesAt(x.places, drawn), y: valuesAt(y.places, drawn), rows, groups: rows.map(groupOf) },
    rowCount: scope.rows.length,
    withGaps: scope.rows.length - complete.length,
    inView: inView.length
  }
}

/** Every row inside a loop, drawn or not, but for those of the hidden groups. */
export function rowsInLoop(
  columns: [Column, Column],
  scope: Scope,
  loop: Loop,
  hiddenGroups: number[]
): Int32Array {
  const [x, y] = columns.map((column, side) => placement(column, scope, side).places)
  const { groupOf } = groupsOf(scope)
  const inside = encloses(loop)
  return scope.rows.filter((row, at) => inside(x[at], y[at]) && !hiddenGroups.includes(groupOf(row)))
}

function positionsWhere({ rows }: Scope, test: (at: number) => boolean): Int32Array {
  const positions = new Int32Array(rows.length)
  let count = 0
  for (let at = 0; at < rows.length; at++) if (test(at)) positions[count++] = at
  return positions.subarray(0, count)
}

function placement(column: Column, scope: Scope, side: number): Placement {
  const lanes = lanesOf(column, scope) ?? countingLanes(column, scope)
  if (!lanes) {
    const places = valuesAt((column as ValueColumn).values, scope.rows)
    const extent = extentOf(places)
    return {
      axis: {
        title: column.name,
        range: paddedRange(extent ? [extent.least, extent.most] : []),
        dates: column.type === 'date'
      },
      places
    }
  }
  const places = new Float64Array(scope.rows.length)
  scope.rows.forEach((row, at) => {
    const lane = lanes.laneOf(row)
    // The offset depends on the row alone, so a point keeps its place in every sample.
    places[at] = lane < 0 ? NaN : lane + LANE_FILL * (avalanche(2 * row + side + 1) / 2 ** 32 - 0.5)
  })
  return { axis: laneAxis(column.name, lanes.names.length > 0 ? lanes.names : ['']), places }
}

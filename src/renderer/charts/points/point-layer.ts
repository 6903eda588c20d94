import type { Chart, Scale } from 'chart.js'
import { scaleLinear } from 'd3-scale'
import { encloses, type Loop } from '#core/numeric/loop'
import type { PointGroup } from '../class-style'
import { theme } from '../theme'
import { spriteOf } from './markers'
import { spriteLayer } from './sprite-layer'

/** Points as columns. One whose x or y is NaN is left out. */
export interface PointSet {
  x: ArrayLike<number>
  y: ArrayLike<number>
  /** Each point's row in the dataset, from 0. */
  rows: ArrayLike<number>
  /** Each point's place in the chart's groups. Without it all are in the first; −1 is grey. */
  groups?: ArrayLike<number>
  /** From 0 to 1. A point at 0 is neither drawn nor picked. */
  opacity?: ArrayLike<number>
  ringed?: ArrayLike<number>
  hollow?: ArrayLike<number>
  crossed?: ArrayLike<number>
}

/** What is drawn with the points: `ground` under the grid, `under` and `over` on either side of the points. */
export type Layers = Partial<Record<'ground' | 'under' | 'over', (chart: Chart) => void>>

export interface PointScene {
  points: PointSet
  groups: PointGroup[]
  hiddenGroups: ReadonlySet<number>
  /** Rows of the dataset. */
  highlighted: { has(row: number): boolean }
}

/** The points in view, with their places on the canvas. */
export interface Placed {
  indexes: number[]
  x: number[]
  y: number[]
}

/** A selection of more points than this is shown by fading the rest, since halos would hide each other. */
const MOST_HALOS = 40
const MOST_BOLD_MARKS = 200
const PICK_PIXELS = 9
/** Of an equal share of the points. */
const RARE = 0.3
const FAINTEST_RARE = 0.6

export function pixelsOf(scale: Scale): (value: number) => number {
  const ends = [scale.min, scale.max]
  return scaleLinear(
    ends,
    ends.map((end) => scale.getPixelForValue(end))
  ).unknown(NaN)
}

function rarityIn({ rows, groups }: PointSet): (index: number) => boolean {
  const sizes = new Map<number | undefined, number>()
  for (let index = 0; index < rows.length; index++)
    sizes.set(groups?.[index], (sizes.get(groups?.[index]) ?? 0) + 1)
  return (index) => (sizes.get(groups?.[index]) ?? 0) < (RARE * rows.length) / sizes.size
}

export function placePoints({ scales, chartArea }: Chart, { points, hiddenGroups }: PointScene): Placed {
  const across = pixelsOf(scales.x)
  const down = pixelsOf(scales.y)
  const placed: Placed = { indexes: [], x: [], y: [] }
  const { opacity } = points
  const order = Array.from(points.rows, (_, index) => index)
  // The faintest first, so that they never cover a clear one, and a rare class last, or it would be buried.
  const isRare = rarityIn(points)
  const depth = Float64Array.from(order, (index) => (opacity?.[index] ?? 1) + Number(isRare(index)))
  order.sort((a, b) => depth[a] - depth[b])
  for (const index of order) {
    const x = across(points.x[index])
    const y = down(points.y[index])
    const inView = x >= chartArea.left && x <= chartArea.right && y >= chartArea.top && y <= chartArea.bottom
    if (!inView || opacity?.[index] === 0 || hiddenGroups.has(points.groups?.[index] ?? 0)) continue
    placed.indexes.push(index)
    placed.x.push(x)
    placed.y.push(y)
  }
  return placed
}

/** Markers shrink as they crowd. */
function radiusFor(count: number, { chartArea }: Chart): number {
  const room = Math.sqrt((chartArea.width * chartArea.height) / Math.max(1, count))
  return room > 45 ? 3.8 : room > 22 ? 3.1 : room > 13 ? 2.5 : 2
}

function spriteChooser(
  chart: Chart,
  { points, groups }: PointScene,
  { indexes }: Placed
): (index: number, selected: boolean) => ImageData {
  const radius = radiusFor(indexes.length, chart)
  const crowded = (marks?: ArrayLike<number>): boolean =>
    indexes.filter((index) => marks?.[index]).length > MOST_BOLD_MARKS
  const quiet = { quietRing: crowded(points.ringed), quietCross: crowded(points.crossed) }
  const density = chart.currentDevicePixelRatio
  const sprites = new Map<number, ImageData>()
  return (index, selected) => {
    const group = points.groups?.[index] ?? 0
    const ringed = !!points.ringed?.[index]
    const hollow = !!points.hollow?.[index]
    const crossed = !!points.crossed?.[index]
    const key = 16 * group + 8 * +selected + 4 * +ringed + 2 * +hollow + +crossed
    let sprite = sprites.get(key)
    if (!sprite) {
      const { colour, shape } = groups[group] ?? { colour: theme.value.muted, shape: 'circle' }
      const marker = {
        colour,
        shape,
        ...quiet,
        radius: selected ? radius + 0.7 : radius,
        ringed,
        hollow,
        crossed,
        selected
      }
      sprites.set(key, (sprite = spriteOf(marker, density)))
    }
    return sprite
  }
}

export function drawPoints(chart: Chart, scene: PointScene, placed: Placed): void {
  const { rows, opacity } = scene.points
  const layer = spriteLayer(chart)
  const spriteFor = spriteChooser(chart, scene, placed)
  const density = chart.currentDevicePixelRatio
  const draw = (at: number, selected: boolean, strength: number): void =>
    layer.draw(
      spriteFor(placed.indexes[at], selected),
      density * placed.x[at],
      density * placed.y[at],
      strength
    )
  const chosen = [...placed.indexes.keys()].filter((at) => scene.highlighted.has(rows[placed.indexes[at]]))
  const dimming = chosen.length > MOST_HALOS ? 0.2 : chosen.length > 1 ? 0.55 : 1
  const isRare = rarityIn(scene.points)
  placed.indexes.forEach((index, at) =>
    draw(at, false, dimming * Math.max(opacity?.[index] ?? 1, isRare(index) ? FAINTEST_RARE : 0))
  )
  for (const at of chosen) draw(at, chosen.length <= MOST_HALOS, 1)
  layer.finish()
}

/** The place in `placed` of the point under the pointer, or −1. */
export function nearestPoint(placed: Placed, x: number, y: number): number {
  let nearest = -1
  let least = PICK_PIXELS ** 2
  for (let at = 0; at < placed.indexes.length; at++) {
    const distance = (placed.x[at] - x) ** 2 + (placed.y[at] - y) ** 2
    if (distance <= least) [nearest, least] = [at, distance]
  }
  return nearest
}

export function pointsInside(placed: Placed, loop: Loop): number[] {
  const inside = encloses(loop)
  return placed.indexes.filter((_, at) => inside(placed.x[at], placed.y[at]))
}

// Places a chart's points on its canvas, draws them, and finds those under the pointer or in a lasso.
import type { Chart, Scale } from 'chart.js'
import { scaleLinear } from 'd3-scale'
import { pointInPolygonTest, type Polygon } from '#core/numeric/polygon'
import type { PointGroup } from '../class-style'
import { theme } from '../theme'
import { spriteOf } from './markers'
import { spriteLayer } from './sprite-layer'

/** Each field has one value for each point. A point whose x or y is NaN is left out. */
export interface PointSet {
  x: ArrayLike<number>
  y: ArrayLike<number>
  /** Each point's row in the dataset, from 0. */
  rows: ArrayLike<number>
  /** Each point's index among the chart's groups, which is 0 by default. A point with −1 is grey. */
  groups?: ArrayLike<number>
  /** Opacity runs from 0 to 1. A point at 0 is neither drawn nor picked. */
  opacity?: ArrayLike<number>
  ringed?: ArrayLike<number>
  hollow?: ArrayLike<number>
  crossed?: ArrayLike<number>
}

/** Extra drawing functions. `ground` draws below the grid, `under` below the points, and `over` above the points. */
export type Layers = Partial<Record<'ground' | 'under' | 'over', (chart: Chart) => void>>

export interface PointScene {
  points: PointSet
  groups: PointGroup[]
  hiddenGroups: ReadonlySet<number>
  /** Tells which rows of the dataset stand out. */
  highlighted: { has(row: number): boolean }
}

/** The points that are in view, in the order of drawing, with their positions on the canvas. */
export interface PlacedPoints {
  indexes: number[]
  x: number[]
  y: number[]
}

/** If more points than this are selected, the other points are faded instead, since halos would overlap. */
const MAX_HALOS = 40
/** If there are more rings or crosses than this, they are drawn in their markers' colours. */
const MAX_BOLD_RINGS_OR_CROSSES = 200
/** The pointer picks a point within this many pixels. */
const PICK_RADIUS = 9
/** A group is rare if its size is less than this share of the average group size. */
const RARE_SHARE = 0.3
const MIN_RARE_OPACITY = 0.6

/** Returns a quick function from a scale's units to pixels, which keeps NaN as it is. */
export function pixelsOf(scale: Scale): (value: number) => number {
  const ends = [scale.min, scale.max]
  const endPixels = ends.map((end) => scale.getPixelForValue(end))
  return scaleLinear(ends, endPixels).unknown(NaN)
}

/** Returns a test of whether a point belongs to a rare group. */
function rarityTest({ rows, groups }: PointSet): (index: number) => boolean {
  const sizes = new Map<number | undefined, number>()
  for (let index = 0; index < rows.length; index++) {
    const group = groups?.[index]
    sizes.set(group, (sizes.get(group) ?? 0) + 1)
  }
  const rareBelow = (RARE_SHARE * rows.length) / sizes.size
  return (index) => (sizes.get(groups?.[index]) ?? 0) < rareBelow
}

/**
 * Orders the points for drawing. Faint points come first, so that they never cover opaque points. Rare groups come
 * last, so that they stay visible.
 */
function drawingOrder(points: PointSet): number[] {
  const order = Array.from(points.rows, (_, index) => index)
  const isRare = rarityTest(points)
  const priority = Float64Array.from(
    order,
    (index) => (points.opacity?.[index] ?? 1) + (isRare(index) ? 1 : 0)
  )
  return order.sort((a, b) => priority[a] - priority[b])
}

export function placePoints(
  { scales, chartArea }: Chart,
  { points, hiddenGroups }: PointScene
): PlacedPoints {
  const toPixelX = pixelsOf(scales.x)
  const toPixelY = pixelsOf(scales.y)
  const placed: PlacedPoints = { indexes: [], x: [], y: [] }
  for (const index of drawingOrder(points)) {
    const x = toPixelX(points.x[index])
    const y = toPixelY(points.y[index])
    const inView = x >= chartArea.left && x <= chartArea.right && y >= chartArea.top && y <= chartArea.bottom
    if (!inView || points.opacity?.[index] === 0 || hiddenGroups.has(points.groups?.[index] ?? 0)) continue
    placed.indexes.push(index)
    placed.x.push(x)
    placed.y.push(y)
  }
  return placed
}

/** Markers shrink as they crowd. */
function markerRadius(pointCount: number, { chartArea }: Chart): number {
  const spacing = Math.sqrt((chartArea.width * chartArea.height) / Math.max(1, pointCount))
  if (spacing > 45) return 3.8
  if (spacing > 22) return 3.1
  return spacing > 13 ? 2.5 : 2
}

/** Returns a function that gives a point's sprite. */
function spriteChooser(
  chart: Chart,
  { points, groups }: PointScene,
  { indexes }: PlacedPoints
): (index: number, selected: boolean) => ImageData {
  const usualRadius = markerRadius(indexes.length, chart)
  const isCrowded = (flags?: ArrayLike<number>): boolean =>
    indexes.filter((index) => flags?.[index]).length > MAX_BOLD_RINGS_OR_CROSSES
  const quietRing = isCrowded(points.ringed)
  const quietCross = isCrowded(points.crossed)
  const sprites = new Map<number, ImageData>()
  return (index, selected) => {
    const group = points.groups?.[index] ?? 0
    const ringed = !!points.ringed?.[index]
    const hollow = !!points.hollow?.[index]
    const crossed = !!points.crossed?.[index]
    // The key has a bit for each flag, since a number is much quicker to look up than a string.
    const key = 16 * group + (selected ? 8 : 0) + (ringed ? 4 : 0) + (hollow ? 2 : 0) + (crossed ? 1 : 0)
    const cached = sprites.get(key)
    if (cached) return cached

    const { colour, shape } = groups[group] ?? { colour: theme.value.muted, shape: 'circle' }
    const radius = selected ? usualRadius + 0.7 : usualRadius
    const marker = { colour, shape, quietRing, quietCross, radius, ringed, hollow, crossed, selected }
    const sprite = spriteOf(marker, chart.currentDevicePixelRatio)
    sprites.set(key, sprite)
    return sprite
  }
}

/** The more points are highlighted, the more the others fade. */
function backgroundOpacity(highlightedCount: number): number {
  if (highlightedCount > MAX_HALOS) return 0.2
  return highlightedCount > 1 ? 0.55 : 1
}

export function drawPoints(chart: Chart, scene: PointScene, placed: PlacedPoints): void {
  const { points } = scene
  const layer = spriteLayer(chart)
  const spriteFor = spriteChooser(chart, scene, placed)
  const pixelRatio = chart.currentDevicePixelRatio
  function drawPoint(at: number, hasHalo: boolean, opacity: number): void {
    layer.draw(
      spriteFor(placed.indexes[at], hasHalo),
      pixelRatio * placed.x[at],
      pixelRatio * placed.y[at],
      opacity
    )
  }

  const highlighted = [...placed.indexes.keys()].filter((at) =>
    scene.highlighted.has(points.rows[placed.indexes[at]])
  )
  const fade = backgroundOpacity(highlighted.length)
  const isRare = rarityTest(points)
  placed.indexes.forEach((index, at) => {
    const opacity = Math.max(points.opacity?.[index] ?? 1, isRare(index) ? MIN_RARE_OPACITY : 0)
    drawPoint(at, false, fade * opacity)
  })
  for (const at of highlighted) drawPoint(at, highlighted.length <= MAX_HALOS, 1)
  layer.finish()
}

/** Returns the index in `placed` of the point under the pointer, or −1 if there is none. */
export function nearestPoint(placed: PlacedPoints, x: number, y: number): number {
  let nearest = -1
  let minSquaredDistance = PICK_RADIUS ** 2
  for (let at = 0; at < placed.indexes.length; at++) {
    const squaredDistance = (placed.x[at] - x) ** 2 + (placed.y[at] - y) ** 2
    if (squaredDistance <= minSquaredDistance) {
      nearest = at
      minSquaredDistance = squaredDistance
    }
  }
  return nearest
}

/** Returns the indexes of the points within a loop of pixels. */
export function pointsInside(placed: PlacedPoints, loop: Polygon): number[] {
  const isInside = pointInPolygonTest(loop)
  return placed.indexes.filter((_, at) => isInside(placed.x[at], placed.y[at]))
}

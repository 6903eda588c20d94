// Paints a picture of a model as SVG, from the same geometry as the window's Fit tab.
import type { Line, Path, Picture } from '#core/view/picture'
import { bandStyle, type ClassStyle, classStyle, type MarkerShape } from '#presentation/charts/styles'
import { mix } from '#presentation/colours'
import { placeRegionLabels } from '#presentation/pictures/region-labels'
import { type Content, figure, markup, type Markup } from './html'
import {
  FULL_WIDTH,
  legend,
  type LegendEntry,
  pathData,
  plot,
  roundPixel,
  type Scales,
  textWidth
} from './plot'
import { INK, PALETTE, WHITE } from './style'

const HEIGHT = 460
/**
 * If there are more rings or more crosses than this, they are left out. They would cover the points, and a report has
 * no switch to hide them.
 */
const MAX_RINGS_OR_CROSSES = 300
/** The share of its group's colour that a region has. The rest is white. */
const TINTS = { pale: 0.055, deep: 0.155, band: 0.27 }

// These paths are relative, so each follows a move to the centre of its point.
const OUTLINES: Record<MarkerShape, string> = {
  circle: 'm-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0',
  triangle: 'm0-3.8l3.6 6.3h-7.2z',
  rect: 'm-2.6-2.6h5.2v5.2h-5.2z',
  rectRot: 'm0-3.7l3.7 3.7l-3.7 3.7l-3.7-3.7z'
}
const RING = 'm-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0'
const CROSS = 'm-4-4l8 8m0-8l-8 8'
const MOVE_TO_ORIGIN = 'M0 0'

const STROKES: Record<Line['kind'], Markup> = {
  boundary: markup`fill="none" stroke="${INK}" stroke-width="1.8" stroke-linejoin="round"`,
  margin: markup`fill="none" stroke="${INK}" stroke-opacity="0.6" stroke-dasharray="4 3"`,
  border: markup`fill="none" stroke="${INK}" stroke-opacity="0.36" stroke-width="0.9"`
}
const RING_STROKE = markup`fill="none" stroke="${INK}" stroke-opacity="0.45" stroke-width="0.7"`
const CROSS_STROKE = markup`stroke="${INK}" stroke-opacity="0.8"`

const NO_GROUP: ClassStyle = { colour: INK, shape: 'circle' }

function groupStyles({ kind, names }: Picture['groups']): ClassStyle[] {
  return names.map((_, group) =>
    kind === 'classes' ? classStyle(PALETTE, group) : bandStyle(PALETTE, group, names.length)
  )
}

/** `moveTo` is the path command that moves to the marker's centre. */
function marker({ colour, shape }: ClassStyle, moveTo: string, { hollow = false, opacity = 1 } = {}): Markup {
  const path = moveTo + OUTLINES[shape]
  const alpha = opacity.toFixed(2)
  if (!hollow) return markup`<path d="${path}" fill="${colour}" fill-opacity="${alpha}"/>`
  return markup`<path d="${path}" fill="${WHITE}" stroke="${colour}" stroke-opacity="${alpha}" fill-opacity="${alpha}"/>`
}

function drawPoints({ points }: Picture, styles: ClassStyle[], scales: Scales): Content {
  const visible = [...points.rows.keys()].filter((point) =>
    Number.isFinite(points.x[point] + points.y[point])
  )
  const moveTo = (point: number): string => `M${scales.x(points.x[point])} ${scales.y(points.y[point])}`
  const symbolsPath = (flags: Uint8Array, outline: string): string =>
    visible
      .filter((point) => flags[point])
      .map((point) => moveTo(point) + outline)
      .join('')
  const markers = visible.map((point) =>
    marker(styles[points.groups[point]] ?? NO_GROUP, moveTo(point), {
      hollow: points.hollow[point] === 1,
      opacity: 0.9 * points.opacity[point]
    })
  )
  return [
    markup`<path d="${symbolsPath(points.ringed, RING)}" ${RING_STROKE}/>`,
    markers,
    markup`<path d="${symbolsPath(points.crossed, CROSS)}" ${CROSS_STROKE}/>`
  ]
}

function drawLayers(picture: Picture, styles: ClassStyle[], scales: Scales): Content {
  const { shapes, groups } = picture
  const joinPaths = (paths: Path[]): string => paths.map((path) => pathData(path, scales)).join('')
  const hasBands = groups.kind === 'bands' && styles.length > 1
  const regions = shapes.fills.map(({ group, tint, rings }) => {
    const colour = mix(WHITE, styles[group].colour, TINTS[hasBands ? 'band' : tint])
    return markup`<path d="${joinPaths(rings)}" fill-rule="evenodd" fill="${colour}"/>`
  })
  const lines = shapes.lines.map(
    ({ kind, paths }) => markup`<path d="${joinPaths(paths)}" ${STROKES[kind]}/>`
  )
  const labels = placeRegionLabels(shapes.names, groups.names, {
    toPixels: (x, y) => [scales.x(x), scales.y(y)],
    widthOf: (name) => textWidth([name]) + 10,
    area: { left: 0, right: scales.x(picture.x.range[1]), top: 0, bottom: scales.y(picture.y.range[0]) }
  })
  const regionNames = labels.map(({ group, text: name, x, y }) => {
    const colour = mix(styles[group].colour, INK, 0.45)
    return markup`<text x="${roundPixel(x)}" y="${roundPixel(y + 4)}" text-anchor="middle" font-weight="600" fill="${colour}" stroke="${WHITE}" stroke-width="3" paint-order="stroke">${name}</text>`
  })
  return [regions, drawPoints(picture, styles, scales), lines, regionNames]
}

function legendEntries({ groups, points, shapes, key }: Picture, styles: ClassStyle[]): LegendEntry[] {
  const entries: LegendEntry[] = styles.map((style, group) => ({
    symbol: marker(style, MOVE_TO_ORIGIN),
    label: groups.names[group]
  }))
  if (points.ringed.includes(1))
    entries.push({ symbol: markup`<path d="${MOVE_TO_ORIGIN}${RING}" ${RING_STROKE}/>`, label: key.ring })
  if (points.hollow.includes(1))
    entries.push({ symbol: marker(NO_GROUP, MOVE_TO_ORIGIN, { hollow: true }), label: 'held out' })
  if (points.crossed.includes(1))
    entries.push({ symbol: markup`<path d="${MOVE_TO_ORIGIN}${CROSS}" ${CROSS_STROKE}/>`, label: key.error })
  for (const kind of ['boundary', 'margin'] as const) {
    if (shapes.lines.some((line) => line.kind === kind))
      entries.push({ symbol: markup`<path d="M-8 0H8" ${STROKES[kind]}/>`, label: key[kind] })
  }
  return entries
}

function clearIfCrowded(flags: Uint8Array): Uint8Array {
  const count = flags.filter((flag) => flag === 1).length
  return count <= MAX_RINGS_OR_CROSSES ? flags : new Uint8Array(flags.length)
}

export function pictureFigure(original: Picture): Markup {
  const { title, caption, x, y, groups, points } = original
  const picture = {
    ...original,
    points: { ...points, ringed: clearIfCrowded(points.ringed), crossed: clearIfCrowded(points.crossed) }
  }
  const styles = groupStyles(groups)
  const frame = { label: title, x, y, width: FULL_WIDTH, height: HEIGHT }
  const drawing = plot(frame, (scales) => drawLayers(picture, styles, scales))
  return figure(title, [drawing, legend(legendEntries(picture, styles))], caption)
}

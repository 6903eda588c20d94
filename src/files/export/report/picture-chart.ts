// Paints the same geometry as the window's Fit tab.
import { shortened } from '#core/phrases'
import type { Line, Picture } from '#core/view/picture'
import { mix } from '#presentation/colours'
import { type Content, figure, markup, type Markup } from './html'
import { FULL_WIDTH, legend, pathData, plot, type Scales } from './plot'
import { classColours, INK } from './style'

const HEIGHT = 460
const MOST_MARKS = 300
const WHITE = '#ffffff'
const TINTS = { pale: 0.055, deep: 0.155, band: 0.27 }
/** Places among the class colours, from low values to high. */
const RAMP = [5, 0, 2, 4, 1]
/** A circle, a triangle, a square and a diamond, relative to their centre. */
const OUTLINES = [
  'm-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0',
  'm0-3.8l3.6 6.3h-7.2z',
  'm-2.6-2.6h5.2v5.2h-5.2z',
  'm0-3.7l3.7 3.7l-3.7 3.7l-3.7-3.7z'
]
const RING = 'm-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0'
const CROSS = 'm-4-4l8 8m0-8l-8 8'
const STROKES: Record<Line['kind'], Markup> = {
  boundary: markup`fill="none" stroke="${INK}" stroke-width="1.8" stroke-linejoin="round"`,
  margin: markup`fill="none" stroke="${INK}" stroke-opacity="0.6" stroke-dasharray="4 3"`,
  border: markup`fill="none" stroke="${INK}" stroke-opacity="0.36" stroke-width="0.9"`
}
const RING_STROKE = markup`fill="none" stroke="${INK}" stroke-opacity="0.45" stroke-width="0.7"`
const CROSS_STROKE = markup`stroke="${INK}" stroke-opacity="0.8"`

interface Look {
  colour: string
  outline: string
}

const UNKNOWN: Look = { colour: INK, outline: OUTLINES[0] }

function looksOf({ kind, names }: Picture['groups']): Look[] {
  return names.map((_, group) => {
    if (kind === 'classes')
      return { colour: classColours[group % classColours.length], outline: OUTLINES[group % OUTLINES.length] }
    const along = names.length > 1 ? (group / (names.length - 1)) * (RAMP.length - 1) : 1
    const below = Math.min(RAMP.length - 2, Math.floor(along))
    return {
      colour: mix(classColours[RAMP[below]], classColours[RAMP[below + 1]], along - below),
      outline: OUTLINES[0]
    }
  })
}

function marker({ colour, outline }: Look, at: string, hollow: boolean, opacity = 1): Markup {
  return markup`<path d="${at}${outline}" fill="${hollow ? WHITE : colour}"${hollow && markup` stroke="${colour}" stroke-opacity="${opacity.toFixed(2)}"`} fill-opacity="${opacity.toFixed(2)}"/>`
}

function drawPoints({ points }: Picture, looks: Look[], scales: Scales): Content {
  const drawn = [...points.rows.keys()].filter((point) => Number.isFinite(points.x[point] + points.y[point]))
  const at = (point: number): string => `M${scales.x(points.x[point])} ${scales.y(points.y[point])}`
  const marks = (flags: Uint8Array, outline: string): string =>
    drawn.flatMap((point) => (flags[point] ? [at(point) + outline] : [])).join('')
  return [
    markup`<path d="${marks(points.ringed, RING)}" ${RING_STROKE}/>`,
    drawn.map((point) =>
      marker(
        looks[points.groups[point]] ?? UNKNOWN,
        at(point),
        points.hollow[point] === 1,
        0.9 * points.opacity[point]
      )
    ),
    markup`<path d="${marks(points.crossed, CROSS)}" ${CROSS_STROKE}/>`
  ]
}

function draw(picture: Picture, looks: Look[], scales: Scales): Content {
  const { shapes, groups } = picture
  const data = (paths: Float64Array[]): string => paths.map((path) => pathData(path, scales)).join('')
  const banded = groups.kind === 'bands' && looks.length > 1
  return [
    shapes.fills.map(
      ({ group, tint, rings }) =>
        markup`<path d="${data(rings)}" fill-rule="evenodd" fill="${mix(WHITE, looks[group].colour, TINTS[banded ? 'band' : tint])}"/>`
    ),
    drawPoints(picture, looks, scales),
    shapes.lines.map(({ kind, paths }) => markup`<path d="${data(paths)}" ${STROKES[kind]}/>`),
    shapes.names.map(
      ({ group, x, y }) =>
        markup`<text x="${scales.x(x)}" y="${scales.y(y) + 4}" text-anchor="middle" font-weight="600" fill="${mix(looks[group].colour, INK, 0.45)}" stroke="${WHITE}" stroke-width="3" paint-order="stroke">${shortened(groups.names[group], 16)}</text>`
    )
  ]
}

function keyOf({ groups, points, shapes, key }: Picture, looks: Look[]): Markup {
  const entries: [boolean, Content, string][] = [
    ...looks.map((look, group): [boolean, Content, string] => [
      true,
      marker(look, 'M0 0', false),
      groups.names[group]
    ]),
    [points.ringed.includes(1), markup`<path d="M0 0${RING}" ${RING_STROKE}/>`, key.ring],
    [points.hollow.includes(1), marker(UNKNOWN, 'M0 0', true), 'held out'],
    [points.crossed.includes(1), markup`<path d="M0 0${CROSS}" ${CROSS_STROKE}/>`, key.error],
    ...(['boundary', 'margin'] as const).map((kind): [boolean, Content, string] => [
      shapes.lines.some((line) => line.kind === kind),
      markup`<path d="M-8 0H8" ${STROKES[kind]}/>`,
      key[kind]
    ])
  ]
  return legend(entries.filter(([shown]) => shown).map(([, symbol, label]) => [symbol, label]))
}

/** The window lets its user hide these marks. On paper, too many would hide the points for good. */
function uncluttered(picture: Picture): Picture {
  const ifFew = (flags: Uint8Array): Uint8Array =>
    flags.filter(Boolean).length <= MOST_MARKS ? flags : new Uint8Array(flags.length)
  const { points } = picture
  return { ...picture, points: { ...points, ringed: ifFew(points.ringed), crossed: ifFew(points.crossed) } }
}

export function pictureChart(full: Picture): Markup {
  const picture = uncluttered(full)
  const looks = looksOf(picture.groups)
  const chart = plot(picture.title, picture.x, picture.y, [FULL_WIDTH, HEIGHT], (scales) =>
    draw(picture, looks, scales)
  )
  return figure(picture.title, [chart, keyOf(picture, looks)], picture.caption)
}

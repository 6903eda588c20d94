// Charts as SVG, which needs no script to be shown and prints sharply.
import { scaleLinear } from 'd3-scale'
import type { Axis } from '#core/numeric/axis'
import { shortened } from '#core/phrases'
import { formatDate } from '#core/table/table'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { type Content, markup, type Markup } from './html'
import { INK, MUTED } from './style'

export const FULL_WIDTH = 740
export const HALF_WIDTH = 360
/** About the width of a letter, to leave room for labels without measuring them. */
export const LETTER = 6.6

export interface PlotAxis extends Axis {
  /** Its values are shares, shown as percentages. */
  share?: boolean
}

/** From the axes' units to pixels within the plotting area. */
export interface Scales {
  x(value: number): number
  y(value: number): number
}

export const pixel = (value: number): number => Math.round(value * 10) / 10

function ticksOf(
  { range, levels, dates, share }: PlotAxis,
  most: number,
  room: number
): { value: number; text: string }[] {
  if (levels) {
    const every = Math.ceil(levels.length / (3 * most))
    return levels.flatMap((level, value) =>
      value % every === 0 ? [{ value, text: shortened(level, room) }] : []
    )
  }
  const digits = Math.ceil(Math.log10(Math.max(...range.map(Math.abs)) / (range[1] - range[0]))) + 3
  const text = (value: number): string =>
    dates
      ? formatDate(value, range[1] - range[0] < most).slice(0, 16)
      : share
        ? formatPercent(value, 0)
        : formatNumber(value, Math.min(15, Math.max(4, digits)))
  // d3 may give half as many again as it is asked for.
  return scaleLinear(range, [0, 1])
    .ticks(0.7 * (dates ? Math.min(most, 6) : most))
    .map((value) => ({ value, text: text(value) }))
}

export function svg(label: string, width: number, height: number, body: Content): Markup {
  return markup`<svg class="plot" role="img" aria-label="${label}" viewBox="0 0 ${width} ${height}" fill="${INK}">${body}</svg>`
}

export function pathData(points: ArrayLike<number>, scales: Scales): string {
  let data = ''
  for (let at = 0; at < points.length; at += 2)
    data += `${at === 0 ? 'M' : 'L'}${scales.x(points[at])} ${scales.y(points[at + 1])}`
  return data
}

/** Axes, a grid and, clipped to them, what `draw` gives. */
export function plot(
  label: string,
  x: PlotAxis,
  y: PlotAxis,
  [width, height]: [number, number],
  draw: (scales: Scales) => Content
): Markup {
  const up = ticksOf(y, height < 200 ? 4 : Math.max(6, Math.round(height / 55)), 22)
  const left = 30 + Math.ceil(LETTER * Math.max(0, ...up.map(({ text }) => text.length)))
  const top = 8
  const wide = width - left - 18
  const high = height - 52
  const mostAcross = Math.max(6, Math.round(wide / 80))
  const across = ticksOf(
    x,
    mostAcross,
    Math.max(3, Math.floor(wide / LETTER / Math.min(3 * mostAcross, x.levels?.length ?? 1)))
  )
  const scales: Scales = {
    x: (value) => pixel((wide * (value - x.range[0])) / (x.range[1] - x.range[0])),
    y: (value) => pixel((high * (y.range[1] - value)) / (y.range[1] - y.range[0]))
  }
  const grid = [
    ...(x.levels ? [] : across).map(({ value }) => `M${scales.x(value)} 0V${high}`),
    ...(y.levels ? [] : up).map(({ value }) => `M0 ${scales.y(value)}H${wide}`)
  ]
  return svg(
    label,
    width,
    height,
    markup`<g transform="translate(${left} ${top})">
<svg width="${wide}" height="${high}">${draw(scales)}</svg>
<path d="${grid.join('')}" stroke="#a3acba" stroke-opacity="0.25"/>
<g fill="${MUTED}">${across.map(({ value, text }) => markup`<text x="${scales.x(value)}" y="${high + 16}" text-anchor="middle">${text}</text>`)}
${up.map(({ value, text }) => markup`<text x="-6" y="${scales.y(value) + 4}" text-anchor="end">${text}</text>`)}</g>
<text x="${wide / 2}" y="${high + 37}" text-anchor="middle">${shortened(x.title, Math.floor(wide / LETTER))}</text>
<text transform="translate(${12 - left} ${high / 2}) rotate(-90)" text-anchor="middle">${shortened(y.title, Math.floor(high / LETTER))}</text></g>`
  )
}

/** Each symbol is drawn about (0, 0). */
export function legend(entries: [symbol: Content, label: string][]): Markup {
  const items = entries.map(
    ([symbol, label]) =>
      markup`<span><svg width="16" height="14" viewBox="-8 -7 16 14" aria-hidden="true">${symbol}</svg>${shortened(label, 60)}</span>`
  )
  return markup`<div class="legend">${items}</div>`
}

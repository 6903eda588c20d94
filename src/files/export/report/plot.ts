// The axes, grid and legend of a chart as SVG, which needs no script and prints sharply.
import { scaleLinear } from 'd3-scale'
import type { Axis } from '#core/numeric/axis'
import { shortened, shortenedApart } from '#core/short-names'
import { formatDate } from '#core/table/table'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { type Content, markup, type Markup } from './html'
import { INK, MUTED } from './style'

export const FULL_WIDTH = 740
export const HALF_WIDTH = 360
/** The rough width of a letter in pixels, which leaves room for labels without measuring them. */
export const LETTER_WIDTH = 6.6

/** The room around the plotting area, in pixels. The left side also grows with its labels. */
const PADDING = { left: 30, right: 18, top: 8, bottom: 44 }
/** The pixels that each tick needs along the horizontal and the vertical axis. */
const TICK_SPACING = { x: 80, y: 55 }
/** A chart of less height than this has only four ticks on its vertical axis. */
const SHORT_HEIGHT = 200
/** An axis of levels may have this many times the ticks of a numeric axis. */
const LEVEL_TICK_FACTOR = 3
const MAX_DATE_TICKS = 6
const MAX_Y_LABEL_LENGTH = 22
const MAX_LEGEND_LABEL_LENGTH = 60

export interface PlotAxis extends Axis {
  /** True if the values are shares, which are shown as percentages. */
  share?: boolean
  /** True if the ticks must be whole numbers. */
  whole?: boolean
}

export interface Size {
  width: number
  height: number
}

export interface PlotFrame extends Size {
  /** The chart's name for screen readers. */
  label: string
  x: PlotAxis
  y: PlotAxis
}

/** Functions that convert axis units to pixels within the plotting area. */
export interface Scales {
  x(value: number): number
  y(value: number): number
}

interface Tick {
  value: number
  text: string
}

/** Rounds to a tenth of a pixel, which keeps the file small. */
export function roundPixel(value: number): number {
  return Math.round(value * 10) / 10
}

export function textWidth(texts: string[]): number {
  return Math.ceil(LETTER_WIDTH * Math.max(0, ...texts.map(({ length }) => length)))
}

function formatTick({ range, dates, share }: PlotAxis, value: number, maxTicks: number): string {
  const span = range[1] - range[0]
  if (dates) {
    const needsTime = span < maxTicks
    return formatDate(value, needsTime).slice(0, 'yyyy-mm-dd hh:mm'.length)
  }
  if (share) return formatPercent(value, 0)
  // A narrow span far from zero needs more digits to tell its ticks apart.
  const digits = Math.ceil(Math.log10(Math.max(...range.map(Math.abs)) / span)) + 3
  return formatNumber(value, Math.min(15, Math.max(4, digits)))
}

function chooseTicks(axis: PlotAxis, maxTicks: number, maxLevelLength: number): Tick[] {
  if (axis.levels) {
    const stride = Math.ceil(axis.levels.length / (LEVEL_TICK_FACTOR * maxTicks))
    return shortenedApart(axis.levels, maxLevelLength)
      .map((text, value) => ({ value, text }))
      .filter(({ value }) => value % stride === 0)
  }
  const count = axis.dates ? Math.min(maxTicks, MAX_DATE_TICKS) : maxTicks
  // d3 may return up to 1.5 times the requested number of ticks, so request fewer.
  return scaleLinear(axis.range, [0, 1])
    .ticks(0.7 * count)
    .filter((value) => !axis.whole || Number.isInteger(value))
    .map((value) => ({ value, text: formatTick(axis, value, maxTicks) }))
}

function horizontalTicks(axis: PlotAxis, areaWidth: number): Tick[] {
  const maxTicks = Math.max(6, Math.round(areaWidth / TICK_SPACING.x))
  const labelledLevels = Math.min(LEVEL_TICK_FACTOR * maxTicks, axis.levels?.length ?? 1)
  const maxLevelLength = Math.max(3, Math.floor(areaWidth / LETTER_WIDTH / labelledLevels))
  const ticks = chooseTicks(axis, maxTicks, maxLevelLength)
  if (!axis.levels) return ticks
  // Names that needed more letters to differ would overlap, so only some of them are written.
  const stride = Math.ceil((textWidth(ticks.map(({ text }) => text)) * ticks.length) / areaWidth)
  return ticks.filter((_, at) => at % Math.max(1, stride) === 0)
}

function verticalTicks(axis: PlotAxis, height: number): Tick[] {
  const maxTicks = height < SHORT_HEIGHT ? 4 : Math.max(6, Math.round(height / TICK_SPACING.y))
  return chooseTicks(axis, maxTicks, MAX_Y_LABEL_LENGTH)
}

export function svg(label: string, width: number, height: number, body: Content): Markup {
  return markup`<svg class="plot" role="img" aria-label="${label}" viewBox="0 0 ${width} ${height}" fill="${INK}">${body}</svg>`
}

/** Writes the `d` attribute of a path through x₀, y₀, x₁, y₁ and so on, which are in the axes' units. */
export function pathData(coordinates: ArrayLike<number>, scales: Scales): string {
  let data = ''
  for (let at = 0; at < coordinates.length; at += 2)
    data += `${at === 0 ? 'M' : 'L'}${scales.x(coordinates[at])} ${scales.y(coordinates[at + 1])}`
  return data
}

/** Draws the axes and the grid around the content from `draw`. The content is clipped to the plotting area. */
export function plot({ label, x, y, width, height }: PlotFrame, draw: (scales: Scales) => Content): Markup {
  const yTicks = verticalTicks(y, height)
  const left = PADDING.left + textWidth(yTicks.map(({ text }) => text))
  const areaWidth = width - left - PADDING.right
  const areaHeight = height - PADDING.top - PADDING.bottom
  const xTicks = horizontalTicks(x, areaWidth)
  const scales: Scales = {
    x: (value) => roundPixel((areaWidth * (value - x.range[0])) / (x.range[1] - x.range[0])),
    y: (value) => roundPixel((areaHeight * (y.range[1] - value)) / (y.range[1] - y.range[0]))
  }

  const gridLines: string[] = []
  if (!x.levels) gridLines.push(...xTicks.map(({ value }) => `M${scales.x(value)} 0V${areaHeight}`))
  if (!y.levels) gridLines.push(...yTicks.map(({ value }) => `M0 ${scales.y(value)}H${areaWidth}`))
  const xLabels = xTicks.map(
    ({ value, text }) =>
      markup`<text x="${scales.x(value)}" y="${areaHeight + 16}" text-anchor="middle">${text}</text>`
  )
  const yLabels = yTicks.map(
    ({ value, text }) => markup`<text x="-6" y="${scales.y(value) + 4}" text-anchor="end">${text}</text>`
  )
  const xTitle = shortened(x.title, Math.floor(areaWidth / LETTER_WIDTH))
  const yTitle = shortened(y.title, Math.floor(areaHeight / LETTER_WIDTH))

  const body = markup`<g transform="translate(${left} ${PADDING.top})">
<svg width="${areaWidth}" height="${areaHeight}">${draw(scales)}</svg>
<path d="${gridLines.join('')}" stroke="#a3acba" stroke-opacity="0.25"/>
<g fill="${MUTED}">${xLabels}
${yLabels}</g>
<text x="${areaWidth / 2}" y="${areaHeight + 37}" text-anchor="middle">${xTitle}</text>
<text transform="translate(${12 - left} ${areaHeight / 2}) rotate(-90)" text-anchor="middle">${yTitle}</text></g>`
  return svg(label, width, height, body)
}

export interface LegendEntry {
  /** SVG that is centred on (0, 0). */
  symbol: Content
  label: string
}

export function legend(entries: LegendEntry[]): Markup {
  const labels = shortenedApart(
    entries.map(({ label }) => label),
    MAX_LEGEND_LABEL_LENGTH
  )
  const items = entries.map(
    ({ symbol }, at) =>
      markup`<span><svg width="16" height="14" viewBox="-8 -7 16 14" aria-hidden="true">${symbol}</svg>${labels[at]}</span>`
  )
  return markup`<div class="legend">${items}</div>`
}

// Paints the description of a line chart as SVG.
import type { Point } from '#core/evaluate/curves'
import { paddedRange } from '#core/numeric/axis'
import type { ChartAxis, ChartLine, LineChartDescription } from '#presentation/charts/description'
import { BAND_OPACITY, MARKER_RADIUS } from '#presentation/charts/styles'
import { type Content, figure, markup, type Markup } from './html'
import {
  legend,
  type LegendEntry,
  pathData,
  plot,
  type PlotAxis,
  roundPixel,
  type Scales,
  type Size
} from './plot'
import { MUTED } from './style'

/** The padding at each end of an axis, as a share of its span, so that nothing is clipped. */
const AXIS_PADDING = { fixedEnd: 0.02, openEnd: 0.05 }
/** The path of a line's sample in the legend. */
export const LEGEND_STROKE = 'M-7 0H7'

function plotAxis({ title, share, whole, min, max }: ChartAxis, values: number[]): PlotAxis {
  const [dataMin, dataMax] = paddedRange(values, AXIS_PADDING.openEnd)
  return { title, share, whole, range: paddedRange([min ?? dataMin, max ?? dataMax], AXIS_PADDING.fixedEnd) }
}

function pathThrough(points: Point[], scales: Scales): string {
  const coordinates = points.flatMap(({ x, y }) => [x, y])
  return pathData(coordinates, scales)
}

/** Turns a line into steps. Each point's y extends back to the previous point's x. */
function withSteps(points: Point[]): Point[] {
  return points.flatMap((point, index) =>
    index === 0 ? [point] : [{ x: points[index - 1].x, y: point.y }, point]
  )
}

export function referenceStroke(path: string): Markup {
  return markup`<path d="${path}" fill="none" stroke="${MUTED}" stroke-dasharray="4 3"/>`
}

function lineStroke(path: string, { colour, dash = [] }: ChartLine): Markup {
  const dashes = dash.length > 0 && markup` stroke-dasharray="${dash.join(' ')}"`
  return markup`<path d="${path}" fill="none" stroke="${colour}" stroke-width="2" stroke-linejoin="round"${dashes}/>`
}

/** The report's line charts draw every marker as a circle, whatever its shape. */
function dot({ x, y }: Point, colour: string, radius = MARKER_RADIUS): Markup {
  return markup`<circle cx="${x}" cy="${y}" r="${roundPixel(radius)}" fill="${colour}"/>`
}

function drawIntervals({ points, intervals, colour }: ChartLine, scales: Scales): Content {
  if (!intervals) return null
  const lows = points.map(({ x, y, interval }) => ({ x, y: interval?.[0] ?? y }))
  const highs = points.map(({ x, y, interval }) => ({ x, y: interval?.[1] ?? y }))
  if (intervals === 'band') {
    const outline = pathThrough([...lows, ...highs.toReversed()], scales)
    return markup`<path d="${outline}Z" fill="${colour}" fill-opacity="${BAND_OPACITY}"/>`
  }
  const bars = lows.map((low, index) => pathThrough([low, highs[index]], scales))
  return markup`<path d="${bars.join('')}" stroke="${colour}" stroke-opacity="0.5"/>`
}

function drawLine(line: ChartLine, scales: Scales): Content {
  const { points, stepped, marker, colour } = line
  const stroke = lineStroke(pathThrough(stepped ? withSteps(points) : points, scales), line)
  if (!marker) return stroke
  return [stroke, points.map(({ x, y, radius }) => dot({ x: scales.x(x), y: scales.y(y) }, colour, radius))]
}

function legendEntries({ lines, referenceLines = [] }: LineChartDescription): LegendEntry[] {
  const entries: LegendEntry[] = lines.map((line) => ({
    label: line.label,
    symbol: line.points.length === 1 ? dot({ x: 0, y: 0 }, line.colour) : lineStroke(LEGEND_STROKE, line)
  }))
  for (const { label } of referenceLines) entries.push({ label, symbol: referenceStroke(LEGEND_STROKE) })
  return entries
}

/** Paints the plot and its legend, without a title or a caption. */
export function lineChartBody(chart: LineChartDescription, size: Size): Content {
  const { title, lines, referenceLines = [] } = chart
  const points = [...lines, ...referenceLines].flatMap((line) => line.points)
  const intervalEnds = lines.flatMap((line) => line.points).flatMap(({ interval }) => interval ?? [])
  const xValues = points.map(({ x }) => x)
  const yValues = [...points.map(({ y }) => y), ...intervalEnds]
  const frame = { label: title, x: plotAxis(chart.x, xValues), y: plotAxis(chart.y, yValues), ...size }
  const drawing = plot(frame, (scales) => [
    lines.map((line) => drawIntervals(line, scales)),
    referenceLines.map((line) => referenceStroke(pathThrough(line.points, scales))),
    lines.map((line) => drawLine(line, scales))
  ])
  const entries = legendEntries(chart)
  return [drawing, entries.length > 1 && legend(entries)]
}

export function lineChartFigure(chart: LineChartDescription, size: Size): Markup {
  return figure(chart.title, lineChartBody(chart, size), chart.caption)
}

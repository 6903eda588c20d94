// Draws a picture's regions, lines and names of regions on a chart.js canvas.
import type { Chart } from 'chart.js'
import type { Fill, Line, Path, Shapes } from '#core/view/picture'
import { parseColour, mix, withAlpha } from '#presentation/colours'
import { LABEL_HEIGHT, placeRegionLabels } from '#presentation/pictures/region-labels'
import { drawBitmap } from '../chart-setup'
import type { PointGroup } from '../class-style'
import type { CanvasContext } from '../points/markers'
import { type Layers, pixelsOf } from '../points/point-layer'
import { theme } from '../theme'

/**
 * The share of its group's colour that a region has. Bands have no boundary between them, so their tint is stronger.
 */
const TINTS = { light: { pale: 0.055, deep: 0.155, band: 0.22 }, dark: { pale: 0.1, deep: 0.22, band: 0.28 } }

export function strokeAs(ctx: CanvasContext, kind: Line['kind']): void {
  const { text, surface } = theme.value
  const styles = {
    boundary: { colour: text, width: 1.8, dashes: [] },
    margin: { colour: withAlpha(text, 0.6), width: 1, dashes: [4, 3] },
    border: { colour: mix(surface, text, 0.36), width: 0.9, dashes: [] }
  }
  const { colour, width, dashes } = styles[kind]
  Object.assign(ctx, { strokeStyle: colour, lineWidth: width, lineJoin: 'round' })
  ctx.setLineDash(dashes)
  ctx.stroke()
}

function tracePaths(ctx: CanvasContext, { scales }: Chart, paths: Path[]): void {
  const toPixelX = pixelsOf(scales.x)
  const toPixelY = pixelsOf(scales.y)
  ctx.beginPath()
  for (const path of paths) {
    ctx.moveTo(toPixelX(path[0]), toPixelY(path[1]))
    for (let at = 2; at < path.length; at += 2) ctx.lineTo(toPixelX(path[at]), toPixelY(path[at + 1]))
  }
}

function clipToPlot(ctx: CanvasContext, { chartArea }: Chart, draw: () => void): void {
  ctx.save()
  ctx.beginPath()
  ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height)
  ctx.clip()
  draw()
  ctx.restore()
}

/** Each chart's cached bitmap of regions, with the fills and the view that it was painted for. */
const bitmaps = new WeakMap<Chart, { canvas: OffscreenCanvas; fills: Fill[]; view: string }>()

function regionBitmap(chart: Chart, fills: Fill[], fillColour: (fill: Fill) => string): OffscreenCanvas {
  const { width, height } = chart.canvas
  const { x, y } = chart.scales
  const view = JSON.stringify([width, height, chart.chartArea, x.min, x.max, y.min, y.max])
  const cached = bitmaps.get(chart)
  if (cached?.fills === fills && cached.view === view) return cached.canvas

  const canvas = cached?.canvas ?? new OffscreenCanvas(1, 1)
  const ctx = canvas.getContext('2d')
  if (!ctx) return canvas
  Object.assign(canvas, { width: Math.max(1, width), height: Math.max(1, height) })
  ctx.setTransform(chart.ctx.getTransform())
  clipToPlot(ctx, chart, () => {
    for (const fill of fills) {
      tracePaths(ctx, chart, fill.rings)
      ctx.fillStyle = fillColour(fill)
      ctx.fill('evenodd')
    }
  })
  bitmaps.set(chart, { canvas, fills, view })
  return canvas
}

function drawNames(
  { ctx, scales, options, chartArea }: Chart,
  names: Shapes['names'],
  groups: PointGroup[]
): void {
  const { surface, text } = theme.value
  const font = `600 12px ${options.font?.family}`
  Object.assign(ctx, { font, textAlign: 'center', textBaseline: 'middle' })
  const labels = placeRegionLabels(
    names,
    groups.map(({ label }) => label),
    {
      toPixels: (x, y) => [scales.x.getPixelForValue(x), scales.y.getPixelForValue(y)],
      widthOf: (name) => ctx.measureText(name).width + 10,
      area: chartArea
    }
  )
  for (const { group, text: name, x, y, width } of labels) {
    ctx.beginPath()
    ctx.roundRect(x - width / 2, y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT, 5)
    ctx.fillStyle = withAlpha(surface, 0.88)
    ctx.fill()
    ctx.fillStyle = mix(groups[group].colour, text, 0.3)
    ctx.fillText(name, x, y + 0.5)
  }
}

/**
 * Returns the layers that draw a picture's shapes. The regions are one cached bitmap, repainted when the scales, size
 * or colours change. Boundaries and margins are drawn over the points.
 */
export function shapeLayers({ fills, lines, names }: Shapes, groups: PointGroup[], banded: boolean): Layers {
  const fillColour = ({ group, tint }: Fill): string => {
    const { surface } = theme.value
    const [red] = parseColour(surface)
    const tints = red < 128 ? TINTS.dark : TINTS.light
    return mix(surface, groups[group].colour, banded ? tints.band : tints[tint])
  }
  const drawLines = (chart: Chart, kinds: Line['kind'][]): void => {
    for (const { kind, paths } of lines.filter((line) => kinds.includes(line.kind))) {
      tracePaths(chart.ctx, chart, paths)
      strokeAs(chart.ctx, kind)
    }
  }
  return {
    ground: (chart) => drawBitmap(chart, regionBitmap(chart, fills, fillColour)),
    under: (chart) => clipToPlot(chart.ctx, chart, () => drawLines(chart, ['border'])),
    over: (chart) =>
      clipToPlot(chart.ctx, chart, () => {
        drawLines(chart, ['boundary', 'margin'])
        drawNames(chart, names, groups)
      })
  }
}

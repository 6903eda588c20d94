import type { Chart, ChartConfiguration, ScriptableContext, TooltipItem } from 'chart.js'
import type { Correlations } from '#core/explore/correlations'
import { shortenedApart } from '#core/short-names'
import { mix } from '#presentation/colours'
import { overlayPlugin } from '../charts/chart-setup'
import { nameTicks } from '../charts/labels'
import { theme } from '../charts/theme'
import { clickOptions } from '../charts/clickable'

interface HeatCell {
  x: number
  y: number
  value: number
}

/** The width of the colour legend, and the padding reserved for it to the right of the chart, in pixels. */
const KEY = { width: 10, room: 46 }
/** A smaller cell has no room for its number. */
const MIN_LABELLED_CELL = { width: 36, height: 16 }
/** The strongest shade has only this share of its colour, so that the text on it stays legible. */
const MAX_SATURATION = 0.62

export function formatCorrelation(value: number): string {
  if (Number.isNaN(value)) return '–'
  const text = value.toFixed(2)
  return text === '-0.00' ? '0.00' : text.replace('-', '−')
}

function shade(value: number): string {
  const { surface, sunken, classes } = theme.value
  if (Number.isNaN(value)) return surface
  const colour = value < 0 ? classes[1] : classes[0]
  return mix(sunken, colour, MAX_SATURATION * Math.abs(value))
}

function drawValues(chart: Chart): void {
  const { ctx, chartArea } = chart
  const cells = chart.data.datasets[0].data as HeatCell[]
  const side = Math.sqrt(cells.length)
  if (chartArea.width / side < MIN_LABELLED_CELL.width || chartArea.height / side < MIN_LABELLED_CELL.height)
    return
  ctx.fillStyle = theme.value.text
  for (const { x, y, value } of cells) {
    ctx.fillText(
      formatCorrelation(value),
      chart.scales.x.getPixelForValue(x),
      chart.scales.y.getPixelForValue(y)
    )
  }
}

function drawKey({ ctx, chartArea }: Chart): void {
  const { right, top, height } = chartArea
  const left = right + 12
  const length = Math.min(160, height)
  const gradient = ctx.createLinearGradient(0, top, 0, top + length)
  for (const value of [1, 0, -1]) gradient.addColorStop((1 - value) / 2, shade(value))
  ctx.fillStyle = gradient
  ctx.fillRect(left, top, KEY.width, length)
  ctx.fillStyle = theme.value.muted
  ctx.textAlign = 'left'
  for (const [step, label] of ['+1', '0', '−1'].entries())
    ctx.fillText(label, left + KEY.width + 4, top + 6 + (step * (length - 12)) / 2)
}

const annotations = overlayPlugin((chart) => {
  drawValues(chart)
  drawKey(chart)
})

/** Configures the heat map of a correlation matrix. A click on a cell calls `open` with its two columns. */
export function heatMap(
  { names, values }: Correlations,
  open: (columns: [string, string]) => void
): Omit<ChartConfiguration, 'options'> & { options: object } {
  const cells = values.flatMap((row, y) => row.map((value, x): HeatCell => ({ x, y, value })))
  // Each cell leaves one pixel free, to separate it from the next cell.
  const cellSize = (chart: Chart, side: 'width' | 'height'): number =>
    (chart.chartArea?.[side] ?? 0) / names.length - 1
  // The rows have about two thirds of the height, and a name must fit in its row.
  const font = ({ chart }: { chart: Chart }): { size: number } => ({
    size: Math.max(8, Math.min(12, Math.floor((2 * chart.height) / (3 * names.length))))
  })
  const scale = {
    type: 'category',
    labels: names,
    offset: true,
    grid: { display: false },
    border: { display: false },
    ticks: { autoSkip: false, maxRotation: 90, font, callback: nameTicks(names) }
  }
  const dataset = {
    data: cells,
    width: ({ chart }: { chart: Chart }) => cellSize(chart, 'width'),
    height: ({ chart }: { chart: Chart }) => cellSize(chart, 'height'),
    backgroundColor: ({ raw }: ScriptableContext<'matrix'>) =>
      shade((raw as HeatCell | undefined)?.value ?? NaN)
  }
  const tooltip = ({ raw }: TooltipItem<'matrix'>): string[] => {
    const { x, y, value } = raw as HeatCell
    return [
      shortenedApart([names[x], names[y]], 40).join(' and '),
      Number.isNaN(value)
        ? 'They share too few rows, or one does not vary'
        : `Correlation ${formatCorrelation(value)}`
    ]
  }
  return {
    type: 'matrix',
    data: { datasets: [dataset] },
    plugins: [annotations],
    options: {
      parsing: false,
      layout: { padding: { right: KEY.room } },
      ...clickOptions((index) => open([names[cells[index].x], names[cells[index].y]])),
      scales: { x: scale, y: { ...scale, reverse: false } },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: { title: () => '', label: tooltip, footer: () => 'Click to open their scatter plot' }
        }
      }
    }
  }
}

<script setup lang="ts">
// Paints the description of a line chart with chart.js.
import type { ChartConfiguration, ChartDataset, LegendItem, TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type {
  ChartAxis,
  ChartLine,
  LineChartDescription,
  ReferenceLine
} from '#presentation/charts/description'
import { BAND_OPACITY, MARKER_RADIUS } from '#presentation/charts/styles'
import { withAlpha } from '#presentation/colours'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { axisTitle, type Chart, datasetLegend, overlayPlugin } from './chart-setup'
import ChartFrame, { type DataTable } from './ChartFrame.vue'
import { fitLegend } from './labels'
import { theme } from './theme'

/** The chart grows by a row of the legend for each line, up to a limit. */
const HEIGHT = { base: 300, perLine: 18, maxLines: 8 }

const props = defineProps<LineChartDescription & { untitled?: boolean }>()

function styleReferenceLine(line: ReferenceLine): ChartLine {
  return { ...line, colour: theme.value.muted, dash: [4, 4] }
}

/** The chart's first datasets, in order. The datasets for the edges of any bands come after them. */
const allLines = computed(() => [...props.lines, ...(props.referenceLines ?? []).map(styleReferenceLine)])
const hasBands = computed(() => props.lines.some(({ intervals }) => intervals === 'band'))
const height = computed(() => HEIGHT.base + HEIGHT.perLine * Math.min(allLines.value.length, HEIGHT.maxLines))

function formatValue({ share }: ChartAxis, value: number): string {
  return share ? formatPercent(value) : formatNumber(value)
}

function scaleOptions({ title, share, whole, min, max }: ChartAxis): object {
  const formatTick = (value: number): string =>
    share ? `${formatNumber(100 * value)}%` : formatNumber(value)
  return {
    type: 'linear',
    min,
    max,
    ...axisTitle(title),
    ticks: { callback: formatTick, maxTicksLimit: 7, precision: whole ? 0 : undefined }
  }
}

function lineDataset(line: ChartLine, index: number): ChartDataset<'scatter'> {
  const { label, points, colour, dash = [], marker, stepped } = line
  const isReference = index >= props.lines.length
  return {
    label,
    data: points,
    showLine: true,
    stepped: stepped ? 'after' : false,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: isReference ? 1 : 2,
    borderDash: dash,
    pointStyle: marker ?? 'circle',
    pointRadius: marker ? points.map(({ radius }) => radius ?? MARKER_RADIUS) : 0,
    // chart.js draws the lowest order last, so a lone point lies on top of the lines.
    order: points.length === 1 ? -1 : 0,
    clip: 8
  }
}

/** A band is two datasets: its lower edge, and its upper edge filled down to the previous dataset. */
function bandDatasets({ points, colour, intervals }: ChartLine): ChartDataset<'scatter'>[] {
  if (intervals !== 'band') return []
  return [0, 1].map((end) => ({
    data: points.map(({ x, y, interval }) => ({ x, y: interval?.[end] ?? y })),
    showLine: true,
    fill: end === 1 ? '-1' : false,
    backgroundColor: withAlpha(colour, BAND_OPACITY),
    borderWidth: 0,
    pointRadius: 0,
    pointHoverRadius: 0
  }))
}

const errorBars = overlayPlugin<'scatter'>(({ ctx, scales }) => {
  for (const { points, colour, intervals } of props.lines) {
    if (intervals !== 'errorBars') continue
    ctx.beginPath()
    for (const { x, interval } of points) {
      if (!interval) continue
      const pixelX = scales.x.getPixelForValue(x)
      ctx.moveTo(pixelX, scales.y.getPixelForValue(interval[0]))
      ctx.lineTo(pixelX, scales.y.getPixelForValue(interval[1]))
    }
    ctx.strokeStyle = withAlpha(colour, 0.5)
    ctx.stroke()
  }
})

/** The legend shows a sample of each line with its dashes, or a dot for a line with a single point. */
function legendItems(chart: Chart, lines: ChartLine[]): LegendItem[] {
  const defaultItems = datasetLegend(chart)
  return lines.map(({ points, dash, colour }, index) => {
    const item = defaultItems.find(({ datasetIndex }) => datasetIndex === index) ?? { text: '' }
    if (points.length === 1) return { ...item, pointStyle: dotImage(colour) }
    return { ...item, pointStyle: 'line', lineDash: dash }
  })
}

/**
 * Draws a dot for the legend. chart.js would stretch its own circle to the width of a line sample, but does not
 * stretch images.
 */
function dotImage(colour: string): HTMLCanvasElement {
  const radius = 5
  const canvas = Object.assign(document.createElement('canvas'), { width: 2 * radius, height: 2 * radius })
  const ctx = canvas.getContext('2d')
  if (!ctx) return canvas
  ctx.fillStyle = colour
  ctx.arc(radius, radius, radius, 0, 2 * Math.PI)
  ctx.fill()
  return canvas
}

// With a band, the tooltip lists every line at one x. Otherwise it describes the nearest point.
function tooltipTitle([item]: TooltipItem<'scatter'>[]): string {
  if (!item) return ''
  if (hasBands.value) return `${props.x.title}: ${formatValue(props.x, item.parsed.x ?? 0)}`
  return item.dataset.label ?? ''
}

function tooltipLines({ label, points }: ChartLine, pointIndex: number): string[] {
  const { x, y, note } = points[pointIndex]
  if (hasBands.value) return [`${label}: ${formatValue(props.y, y)}${note ? ` (${note})` : ''}`]
  const lines = [
    `${props.x.title}: ${formatValue(props.x, x)}`,
    `${props.y.title}: ${formatValue(props.y, y)}`
  ]
  if (note) lines.push(note)
  return lines
}

const config = computed((): ChartConfiguration<'scatter'> => {
  const lines = allLines.value
  return {
    type: 'scatter',
    data: { datasets: [...lines.map(lineDataset), ...lines.flatMap(bandDatasets)] },
    plugins: [errorBars],
    options: {
      interaction: { mode: 'nearest', intersect: false, axis: hasBands.value ? 'x' : 'xy' },
      layout: { padding: { top: 6, right: 6 } },
      scales: { x: scaleOptions(props.x), y: scaleOptions(props.y) },
      plugins: {
        legend: {
          labels: {
            pointStyleWidth: 22,
            generateLabels: (chart) => fitLegend(chart, legendItems(chart, lines))
          }
        },
        tooltip: {
          filter: ({ datasetIndex }) => datasetIndex < lines.length && !lines[datasetIndex].noTooltip,
          callbacks: {
            title: tooltipTitle,
            label: ({ datasetIndex, dataIndex }) => tooltipLines(lines[datasetIndex], dataIndex)
          }
        }
      }
    }
  }
})

function dataTable(): DataTable {
  const hasIntervals = props.lines.some(({ intervals }) => intervals)
  const columns = ['Line', props.x.title, props.y.title]
  if (hasIntervals) columns.push('Low', 'High')
  const rows = allLines.value.flatMap(({ label, points }) =>
    points.map(({ x, y, interval = [y, y] }) => (hasIntervals ? [label, x, y, ...interval] : [label, x, y]))
  )
  return { columns, rows }
}
</script>

<template>
  <ChartFrame
    class="flex-none"
    :style="{ height: `${height}px` }"
    :title="title"
    :caption="caption"
    :untitled="untitled"
    :config="config"
    :data-table="dataTable"
  />
</template>

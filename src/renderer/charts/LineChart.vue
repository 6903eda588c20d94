<script setup lang="ts">
// Lines through points on two numeric axes.
import type { ChartConfiguration, ChartDataset } from 'chart.js'
import { computed } from 'vue'
import type { Point } from '#core/evaluate/curves'
import type { Interval } from '#core/numeric/intervals'
import { shortened } from '#core/phrases'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { axisTitle, Chart } from './chart-setup'
import ChartFrame, { type Figures } from './ChartFrame.vue'
import type { ClassStyle } from './class-style'
import { theme } from './theme'

export interface LineAxis {
  title: string
  /** Its values are shares, shown as percentages. */
  share?: boolean
  /** Its values are whole numbers. */
  whole?: boolean
  min?: number
  max?: number
}

export interface Line {
  label: string
  /** A point's note is added to its tooltip. The points' intervals are drawn as a band. */
  points: (Point & { note?: string; radius?: number; interval?: Interval })[]
  /** Without one it is a reference line: grey and dashed. */
  colour?: string
  dash?: number[]
  /** A chart.js point style. Without one the points are not marked. */
  marker?: ClassStyle['shape']
  /** Each point's height holds back to the point before. */
  stepped?: boolean
}

const props = defineProps<{
  title: string
  caption?: string
  x: LineAxis
  y: LineAxis
  lines: Line[]
  untitled?: boolean
}>()

const banded = computed(() => props.lines.some(({ points }) => points.some(({ interval }) => interval)))

const written = ({ share }: LineAxis, value: number): string =>
  share ? formatPercent(value) : formatNumber(value)

function scale({ title, share, whole, min, max }: LineAxis): object {
  const callback = (value: number): string => (share ? `${formatNumber(100 * value)}%` : formatNumber(value))
  return {
    type: 'linear',
    min,
    max,
    ...axisTitle(title),
    ticks: { callback, maxTicksLimit: 7, precision: whole ? 0 : undefined }
  }
}

/** Its lower edge, and its upper one filled down to that. */
function band({ points, colour = theme.value.muted }: Line): ChartDataset<'scatter'>[] {
  if (!points.some(({ interval }) => interval)) return []
  return [0, 1].map((end) => ({
    data: points.map(({ x, y, interval }) => ({ x, y: interval?.[end] ?? y })),
    showLine: true,
    fill: end === 1 && '-1',
    backgroundColor: `${colour}30`,
    borderWidth: 0,
    pointRadius: 0,
    pointHoverRadius: 0
  }))
}

const config = computed((): ChartConfiguration<'scatter'> => {
  const { x, y, lines } = props
  return {
    type: 'scatter',
    data: {
      datasets: [
        ...lines.map(({ label, points, colour, dash, marker, stepped }): ChartDataset<'scatter'> => ({
          label: shortened(label, 60),
          data: points,
          showLine: true,
          stepped: stepped ? 'after' : false,
          borderColor: colour ?? theme.value.muted,
          backgroundColor: colour ?? theme.value.muted,
          borderWidth: colour ? 2 : 1,
          borderDash: dash ?? (colour ? [] : [4, 4]),
          pointStyle: marker ?? 'circle',
          pointRadius: marker ? points.map(({ radius }) => radius ?? 3.5) : 0,
          clip: 8
        })),
        ...lines.flatMap(band)
      ]
    },
    options: {
      interaction: { mode: 'nearest', intersect: false, axis: banded.value ? 'x' : 'xy' },
      layout: { padding: { top: 6, right: 6 } },
      scales: { x: scale(x), y: scale(y) },
      plugins: {
        legend: {
          labels: {
            pointStyleWidth: 22,
            filter: ({ datasetIndex = 0 }) => datasetIndex < lines.length,
            generateLabels: (chart) =>
              Chart.defaults.plugins.legend.labels.generateLabels(chart).map((item) => {
                const { borderDash } = chart.data.datasets[item.datasetIndex ?? 0] as { borderDash: number[] }
                return { ...item, pointStyle: 'line', lineDash: borderDash }
              })
          }
        },
        tooltip: {
          filter: ({ datasetIndex }) => datasetIndex < lines.length,
          callbacks: {
            title: ([item]) =>
              (item && banded.value
                ? `${x.title}: ${written(x, item.parsed.x ?? 0)}`
                : item?.dataset.label) ?? '',
            label: ({ datasetIndex, dataIndex }) => {
              const point = lines[datasetIndex].points[dataIndex]
              if (banded.value)
                return `${lines[datasetIndex].label}: ${written(y, point.y)}${point.note ? ` (${point.note})` : ''}`
              return [
                `${x.title}: ${written(x, point.x)}`,
                `${y.title}: ${written(y, point.y)}`,
                ...(point.note ? [point.note] : [])
              ]
            }
          }
        }
      }
    }
  }
})

function figures(): Figures {
  return {
    columns: ['Line', props.x.title, props.y.title, ...(banded.value ? ['Low', 'High'] : [])],
    rows: props.lines.flatMap(({ label, points }) =>
      points.map(({ x, y, interval = [y, y] }) => [label, x, y, ...(banded.value ? interval : [])])
    )
  }
}
</script>

<template>
  <ChartFrame
    class="flex-none"
    :style="{ height: `${300 + 18 * Math.min(lines.length, 8)}px` }"
    :title="title"
    :caption="caption"
    :untitled="untitled"
    :config="config"
    :figures="figures"
  />
</template>

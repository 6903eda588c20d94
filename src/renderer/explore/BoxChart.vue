<script setup lang="ts">
// One box for each group. Unlike stacked colours, this stays readable with dozens of classes.
import type { TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { Spread } from '#core/explore/distribution'
import { paddedRange } from '#core/numeric/axis'
import { shortened } from '#core/phrases'
import { withAlpha } from '#presentation/colours'
import type { Distribution } from '#presentation/explore'
import { axisTitle, overlay } from '../charts/chart-setup'
import ChartFrame, { type Figures } from '../charts/ChartFrame.vue'
import { axisScale, axisValue } from '../charts/points/axis-scale'
import { theme } from '../charts/theme'
import { groupStyles } from './group-styles'
import { rowsWords } from './use-explore'

const props = defineProps<{
  title: string
  column: string
  target: string
  distribution: Distribution
  dates: boolean
}>()

const marks: [keyof Spread, string][] = [
  ['most', 'Greatest'],
  ['upper', 'Upper quartile'],
  ['median', 'Median'],
  ['lower', 'Lower quartile'],
  ['least', 'Least']
]

const spreads = computed(() => props.distribution.summaries.map(({ spread }) => spread))
const axis = computed(() => ({
  title: props.column,
  dates: props.dates,
  range: paddedRange(spreads.value.flatMap((spread) => (spread ? [spread.least, spread.most] : [])))
}))
const caption = computed(() => {
  const rows = props.distribution.summaries.reduce((sum, { rows }) => sum + rows, 0)
  return `${rowsWords(rows, rows, true)}. A box holds the middle half; its lines mark the median and the extremes.`
})

const whiskers = overlay((chart) => {
  const { ctx, scales } = chart
  ctx.fillStyle = theme.value.text
  chart.getDatasetMeta(0).data.forEach((bar, group) => {
    const spread = spreads.value[group]
    if (!spread) return
    const [most, upper, median, lower, least] = marks.map(([mark]) => scales.y.getPixelForValue(spread[mark]))
    const width = Number(bar.getProps(['width']).width)
    ctx.fillRect(bar.x - 0.5, most, 1, upper - most)
    ctx.fillRect(bar.x - 0.5, lower, 1, least - lower)
    ctx.fillRect(bar.x - width / 2, median - 1, width, 2)
  })
})

function tooltipLines({ dataIndex }: TooltipItem<'bar'>): string[] {
  const spread = spreads.value[dataIndex]
  return spread ? marks.map(([mark, label]) => `${label}: ${axisValue(axis.value, spread[mark])}`) : []
}

const config = computed(() => {
  const styles = groupStyles(props.distribution.groups)
  const data = spreads.value.map((spread) => spread && [spread.lower, spread.upper])
  return {
    type: 'bar',
    data: {
      labels: styles.map(({ label }) => shortened(label, 26)),
      datasets: [
        { data, backgroundColor: styles.map(({ colour }) => withAlpha(colour, 0.7)), maxBarThickness: 64 }
      ]
    },
    plugins: [whiskers],
    options: {
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: { ...axisTitle(props.target), grid: { display: false }, ticks: { autoSkipPadding: 0 } },
        y: axisScale(axis.value, axis.value.range)
      },
      plugins: {
        legend: { display: false },
        tooltip: { displayColors: false, callbacks: { label: tooltipLines } }
      }
    }
  }
})

function figures(): Figures {
  const cell = (value: number): string | number => (props.dates ? axisValue(axis.value, value) : value)
  return {
    columns: [props.target, ...marks.map(([, label]) => label)],
    rows: spreads.value.map((spread, group) => [
      props.distribution.groups.names[group],
      ...marks.map(([mark]) => spread && cell(spread[mark]))
    ])
  }
}
</script>

<template>
  <ChartFrame :title="title" :caption="caption" :config="config" :figures="figures" />
</template>

<script setup lang="ts">
// A box plot with one box for each group. Unlike stacked colours, it stays readable with dozens of classes.
import type { TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { SummaryStatistics } from '#core/explore/distribution'
import { paddedRange } from '#core/numeric/axis'
import { withAlpha } from '#presentation/colours'
import type { Distribution } from '#presentation/explore'
import { axisTitle, overlayPlugin } from '../charts/chart-setup'
import ChartFrame, { type DataTable } from '../charts/ChartFrame.vue'
import { axisScale, axisValue } from '../charts/points/axis-scale'
import { nameTicks } from '../charts/labels'
import { theme } from '../charts/theme'
import { groupStyles } from './group-styles'
import { describeRows } from './use-explore'

const props = defineProps<{
  title: string
  column: string
  target: string
  distribution: Distribution
  dates: boolean
}>()

const boxStatistics: { statistic: keyof SummaryStatistics; label: string }[] = [
  { statistic: 'max', label: 'Max' },
  { statistic: 'upperQuartile', label: 'Upper quartile' },
  { statistic: 'median', label: 'Median' },
  { statistic: 'lowerQuartile', label: 'Lower quartile' },
  { statistic: 'min', label: 'Min' }
]

const statisticsByGroup = computed(() => props.distribution.summaries.map(({ statistics }) => statistics))
const axis = computed(() => ({
  title: props.column,
  dates: props.dates,
  range: paddedRange(
    statisticsByGroup.value.flatMap((statistics) => (statistics ? [statistics.min, statistics.max] : []))
  )
}))
const caption = computed(() => {
  const rowCount = props.distribution.summaries.reduce((sum, { rows }) => sum + rows, 0)
  return `${describeRows(rowCount, rowCount, true)}. A box holds the middle half of the values. Its lines mark the median, min and max.`
})

const whiskers = overlayPlugin((chart) => {
  const { ctx, scales } = chart
  ctx.fillStyle = theme.value.text
  chart.getDatasetMeta(0).data.forEach((bar, group) => {
    const statistics = statisticsByGroup.value[group]
    if (!statistics) return
    const [max, upper, median, lower, min] = boxStatistics.map(({ statistic }) =>
      scales.y.getPixelForValue(statistics[statistic])
    )
    const width = Number(bar.getProps(['width']).width)
    ctx.fillRect(bar.x - 0.5, max, 1, upper - max)
    ctx.fillRect(bar.x - 0.5, lower, 1, min - lower)
    ctx.fillRect(bar.x - width / 2, median - 1, width, 2)
  })
})

function tooltipLines({ dataIndex }: TooltipItem<'bar'>): string[] {
  const statistics = statisticsByGroup.value[dataIndex]
  if (!statistics) return []
  return boxStatistics.map(
    ({ statistic, label }) => `${label}: ${axisValue(axis.value, statistics[statistic])}`
  )
}

const config = computed(() => {
  const styles = groupStyles(props.distribution.groups)
  const data = statisticsByGroup.value.map(
    (statistics) => statistics && [statistics.lowerQuartile, statistics.upperQuartile]
  )
  return {
    type: 'bar',
    data: {
      labels: styles.map(({ label }) => label),
      datasets: [
        { data, backgroundColor: styles.map(({ colour }) => withAlpha(colour, 0.7)), maxBarThickness: 64 }
      ]
    },
    plugins: [whiskers],
    options: {
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: {
          ...axisTitle(props.target),
          grid: { display: false },
          ticks: { autoSkipPadding: 0, callback: nameTicks(styles.map(({ label }) => label)) }
        },
        y: axisScale(axis.value, axis.value.range)
      },
      plugins: {
        legend: { display: false },
        tooltip: { displayColors: false, callbacks: { label: tooltipLines } }
      }
    }
  }
})

function dataTable(): DataTable {
  const cell = (value: number): string | number => (props.dates ? axisValue(axis.value, value) : value)
  return {
    columns: [props.target, ...boxStatistics.map(({ label }) => label)],
    rows: statisticsByGroup.value.map((statistics, group) => [
      props.distribution.groups.names[group],
      ...boxStatistics.map(({ statistic }) => statistics && cell(statistics[statistic]))
    ])
  }
}
</script>

<template>
  <ChartFrame :title="title" :caption="caption" :config="config" :data-table="dataTable" />
</template>

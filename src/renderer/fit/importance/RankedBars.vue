<script setup lang="ts">
// A chart of named bars, with whiskers where they have a spread. It starts with the first few, and can be expanded.
import type { ChartConfiguration } from 'chart.js'
import { computed, ref } from 'vue'
import { formatCount } from '#core/phrases'
import type { BarChartDescription } from '#presentation/charts/description'
import { axisTitle as titleOptions, fixedLegend, overlayPlugin } from '../../charts/chart-setup'
import ChartFrame, { type DataTable } from '../../charts/ChartFrame.vue'
import { clickOptions } from '../../charts/clickable'
import { nameTicks } from '../../charts/labels'
import { theme } from '../../charts/theme'

const COLLAPSED_BAR_COUNT = 12
const MAX_BARS = 60
// These three are in pixels.
const BAR_HEIGHT = 22
const HEIGHT_AROUND_BARS = 170
const WHISKER_CAP = 4

const props = defineProps<
  BarChartDescription & {
    /** Returns the chart's data as a table. */
    dataTable: () => DataTable
    /** Hides the title, for a chart that has a heading of its own. */
    untitled?: boolean
    /** If set, the bars can be clicked. Receives the clicked bar's name. */
    onOpen?: (name: string) => void
  }
>()
const expanded = ref(false)
const drawnBars = computed(() => props.bars.slice(0, expanded.value ? MAX_BARS : COLLAPSED_BAR_COUNT))

const countNote = computed(() => {
  const count = `The first ${formatCount(drawnBars.value.length)} of ${formatCount(props.bars.length)}`
  return expanded.value && props.bars.length > MAX_BARS ? `${count}; the table has them all.` : `${count}.`
})

const whiskers = overlayPlugin<'bar'>(({ ctx, scales }) => {
  ctx.strokeStyle = theme.value.text
  ctx.beginPath()
  drawnBars.value.forEach(({ value, spread }, index) => {
    if (spread === 0) return
    const y = scales.y.getPixelForValue(index)
    const ends = [value - spread, value + spread].map((end) => scales.x.getPixelForValue(end))
    ctx.moveTo(ends[0], y)
    ctx.lineTo(ends[1], y)
    for (const x of ends) {
      ctx.moveTo(x, y - WHISKER_CAP)
      ctx.lineTo(x, y + WHISKER_CAP)
    }
  })
  ctx.stroke()
})

const config = computed((): ChartConfiguration<'bar'> => {
  const bars = drawnBars.value
  const { text } = theme.value
  const ends = bars.flatMap(({ value, spread }) => [value - spread, value + spread])
  const legend = props.legend.map(({ text, colour, line }) => ({
    text,
    fillStyle: colour,
    strokeStyle: colour,
    pointStyle: line ? ('line' as const) : ('rect' as const)
  }))
  return {
    type: 'bar',
    data: {
      labels: bars.map(({ name }) => name),
      datasets: [
        {
          data: bars.map(({ value }) => value),
          backgroundColor: bars.map(({ colour }) => colour),
          maxBarThickness: 14
        }
      ]
    },
    plugins: [whiskers],
    options: {
      indexAxis: 'y',
      interaction: { mode: 'index', axis: 'y', intersect: false },
      ...(props.onOpen && clickOptions((index) => props.onOpen?.(bars[index].name))),
      scales: {
        x: {
          suggestedMin: Math.min(0, ...ends),
          suggestedMax: Math.max(0, ...ends),
          ticks: { maxTicksLimit: 8, maxRotation: 0 },
          ...titleOptions(props.axisTitle)
        },
        y: {
          grid: { display: false },
          ticks: { autoSkip: false, color: text, callback: nameTicks(bars.map(({ name }) => name)) },
          ...titleOptions('Feature')
        }
      },
      plugins: {
        legend: fixedLegend(legend),
        tooltip: {
          displayColors: false,
          callbacks: {
            title: (items) => items.map(({ dataIndex }) => bars[dataIndex].name),
            label: ({ dataIndex }) => bars[dataIndex].tooltip
          }
        }
      }
    }
  }
})
</script>

<template>
  <div class="stack gap-4">
    <ChartFrame
      :style="{ minHeight: `${HEIGHT_AROUND_BARS + BAR_HEIGHT * drawnBars.length}px` }"
      :title="title"
      :caption="caption"
      :config="config"
      :untitled="untitled"
      :data-table="dataTable"
    >
      <template #controls
        ><div class="row push controls"><slot /></div
      ></template>
    </ChartFrame>
    <p v-if="bars.length > COLLAPSED_BAR_COUNT" class="small muted">
      {{ countNote }}
      <button class="link" @click="expanded = !expanded">{{ expanded ? 'Show fewer' : 'Show more' }}</button>
    </p>
  </div>
</template>

<style scoped>
.controls {
  min-height: var(--control);
}
</style>

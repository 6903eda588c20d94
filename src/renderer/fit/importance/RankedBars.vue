<script setup lang="ts">
// Named bars, the first few at first, with whiskers where they have a spread.
import type { ChartConfiguration } from 'chart.js'
import { computed, ref } from 'vue'
import { formatCount, shortened } from '#core/phrases'
import { axisTitle, fixedLegend, overlay } from '../../charts/chart-setup'
import ChartFrame, { type Figures } from '../../charts/ChartFrame.vue'
import { clickable } from '../../charts/clickable'
import { theme } from '../../charts/theme'

export interface Bar {
  name: string
  value: number
  spread: number
  colour: string
  tooltip: string
}

const FEW = 12
const MOST = 60
const BAR_HEIGHT = 22
const LONGEST_NAME = 28

const props = defineProps<{
  title: string
  caption: string
  axis: string
  bars: Bar[]
  legend: { text: string; colour: string; line?: boolean }[]
  figures: () => Figures
  /** Makes each bar open something. */
  onOpen?: (name: string) => void
}>()
const expanded = ref(false)
const shown = computed(() => props.bars.slice(0, expanded.value ? MOST : FEW))

const whiskers = overlay<'bar'>(({ ctx, scales }) => {
  ctx.strokeStyle = theme.value.text
  ctx.beginPath()
  shown.value.forEach(({ value, spread }, index) => {
    if (spread === 0) return
    const y = scales.y.getPixelForValue(index)
    const ends = [value - spread, value + spread].map((end) => scales.x.getPixelForValue(end))
    ctx.moveTo(ends[0], y)
    ctx.lineTo(ends[1], y)
    for (const x of ends) {
      ctx.moveTo(x, y - 4)
      ctx.lineTo(x, y + 4)
    }
  })
  ctx.stroke()
})

const config = computed((): ChartConfiguration<'bar'> => {
  const bars = shown.value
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
      labels: bars.map(({ name }) => shortened(name, LONGEST_NAME)),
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
      ...(props.onOpen && clickable((index) => props.onOpen?.(bars[index].name))),
      scales: {
        x: {
          suggestedMin: Math.min(0, ...ends),
          suggestedMax: Math.max(0, ...ends),
          ticks: { maxTicksLimit: 8, maxRotation: 0 },
          ...axisTitle(props.axis)
        },
        y: { grid: { display: false }, ticks: { autoSkip: false, color: text }, ...axisTitle('feature') }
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
      :style="{ minHeight: `${170 + BAR_HEIGHT * shown.length}px` }"
      :title="title"
      :caption="caption"
      :config="config"
      :figures="figures"
    >
      <template #controls
        ><div class="row push controls"><slot /></div
      ></template>
    </ChartFrame>
    <p v-if="bars.length > FEW" class="small muted">
      The first {{ formatCount(shown.length) }} of {{ formatCount(bars.length)
      }}{{ expanded && bars.length > MOST ? '; the table has them all' : '' }}.
      <button class="link" @click="expanded = !expanded">{{ expanded ? 'Show fewer' : 'Show more' }}</button>
    </p>
  </div>
</template>

<style scoped>
.controls {
  min-height: var(--control);
}
</style>

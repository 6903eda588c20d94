<script setup lang="ts">
import type { ChartConfiguration } from 'chart.js'
import { computed } from 'vue'
import { counted } from '#core/phrases'
import type { ObjectivePoint } from '#core/svm/engine'
import { formatNumber } from '#presentation/numbers'
import { axisTitle } from '../../charts/chart-setup'
import ChartFrame, { type Figures } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'

const props = defineProps<{ points: ObjectivePoint[]; machines: number }>()

const config = computed((): ChartConfiguration<'line'> => {
  const line = (
    label: string,
    key: 'primal' | 'dual',
    colour: string,
    borderDash: number[]
  ): ChartConfiguration<'line'>['data']['datasets'][number] => ({
    label,
    data: props.points
      .filter((point) => Number.isFinite(point[key]))
      .map((point) => ({ x: point.steps, y: point[key] })),
    borderColor: colour,
    borderWidth: 2,
    borderDash,
    pointRadius: 0,
    pointStyle: 'line'
  })
  // The first primal values can be thousands of times the optimum, and would flatten the meeting.
  const last = props.points[props.points.length - 1]
  const ceiling = 1.5 * (Number.isFinite(last.primal) ? last.primal : last.dual) + last.dual
  const clipped = ceiling > 0 && props.points.some(({ primal }) => primal > ceiling)
  return {
    type: 'line',
    data: {
      datasets: [
        line('primal', 'primal', theme.value.text, [5, 3]),
        line('dual', 'dual', theme.value.accent, [])
      ]
    },
    options: {
      interaction: { mode: 'nearest', axis: 'x', intersect: false },
      scales: {
        x: {
          type: 'linear',
          bounds: 'data',
          ticks: { maxTicksLimit: 7, precision: 0 },
          ...axisTitle('solver steps')
        },
        y: {
          min: 0,
          max: clipped ? Number(ceiling.toPrecision(2)) : undefined,
          ticks: { maxTicksLimit: 6 },
          ...axisTitle('objective')
        }
      },
      plugins: {
        tooltip: {
          callbacks: {
            label: ({ dataset, parsed }) => `${dataset.label}: ${formatNumber(parsed.y ?? NaN, 7)}`
          }
        }
      }
    }
  }
})

function figures(): Figures {
  return {
    columns: ['Steps', 'Seconds', 'Primal', 'Dual'],
    rows: props.points.map(({ steps, seconds, primal, dual }) => [steps, seconds, primal, dual])
  }
}
</script>

<template>
  <ChartFrame
    class="objectives"
    title="The primal and the dual meet"
    :caption="
      machines > 1 ? `Summed over ${counted(machines, 'machine')}.` : 'The optimum always lies between them.'
    "
    :config="config"
    :figures="figures"
  />
</template>

<style scoped>
.objectives {
  min-height: 280px;
}
</style>

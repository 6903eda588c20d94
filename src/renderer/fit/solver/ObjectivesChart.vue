<script setup lang="ts">
// A line chart of the primal and dual objectives over the solver's steps.
import type { ChartConfiguration, ChartDataset } from 'chart.js'
import { computed } from 'vue'
import { counted } from '#core/phrases'
import type { ObjectivePoint } from '#core/svm/engine'
import { formatNumber } from '#presentation/numbers'
import { axisTitle } from '../../charts/chart-setup'
import ChartFrame, { type DataTable } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'

const props = defineProps<{ points: ObjectivePoint[]; machineCount: number }>()

const DASHED = [5, 3]
const SOLID: number[] = []

function objectiveLine(
  objective: 'primal' | 'dual',
  colour: string,
  borderDash: number[]
): ChartDataset<'line'> {
  return {
    label: objective,
    data: props.points
      .filter((point) => Number.isFinite(point[objective]))
      .map((point) => ({ x: point.steps, y: point[objective] })),
    borderColor: colour,
    borderWidth: 2,
    borderDash,
    pointRadius: 0,
    pointStyle: 'line'
  }
}

/**
 * The top of the y axis, or undefined if no limit is needed. Early primal values can be thousands of times the
 * optimum, which would hide where the lines meet. The axis is therefore limited to about 2.5 times the final values.
 */
const axisMax = computed(() => {
  const last = props.points[props.points.length - 1]
  const upperValue = Number.isFinite(last.primal) ? last.primal : last.dual
  const ceiling = 1.5 * upperValue + last.dual
  const isExceeded = ceiling > 0 && props.points.some(({ primal }) => primal > ceiling)
  return isExceeded ? Number(ceiling.toPrecision(2)) : undefined
})

const caption = computed(() =>
  props.machineCount > 1
    ? `Summed over ${counted(props.machineCount, 'machine')}.`
    : 'The optimum always lies between them.'
)

const config = computed((): ChartConfiguration<'line'> => {
  return {
    type: 'line',
    data: {
      datasets: [
        objectiveLine('primal', theme.value.text, DASHED),
        objectiveLine('dual', theme.value.accent, SOLID)
      ]
    },
    options: {
      interaction: { mode: 'nearest', axis: 'x', intersect: false },
      scales: {
        x: {
          type: 'linear',
          min: 0,
          max: props.points.at(-1)?.steps,
          ticks: { maxTicksLimit: 7, precision: 0, includeBounds: false },
          ...axisTitle('solver steps')
        },
        y: {
          min: 0,
          max: axisMax.value,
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

function dataTable(): DataTable {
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
    :caption="caption"
    :config="config"
    :data-table="dataTable"
  />
</template>

<style scoped>
.objectives {
  min-height: 280px;
}
</style>

<script setup lang="ts">
// The two-variable problem of one SMO step: its box, its equality line, and the optimum clipped to the box.
import type { ChartConfiguration, ChartDataset } from 'chart.js'
import { computed } from 'vue'
import type { ReplayStep } from '#core/svm/solvers/replay'
import { withAlpha } from '#presentation/colours'
import { formatNumber } from '#presentation/numbers'
import { axisTitle } from '../../charts/chart-setup'
import ChartFrame, { type Figures } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'

const props = defineProps<{ step: ReplayStep; names: string[] }>()

/** A box far larger than the step is cut short, or the step would be too small to see. */
const BOX_REACH = 4

const clipped = computed(() =>
  props.step.after.some((value, side) => Math.abs(value - props.step.unclipped[side]) > 1e-9 * (1 + value))
)

const config = computed((): ChartConfiguration<'scatter'> => {
  const { before, after, unclipped, bounds, labels } = props.step
  const colours = theme.value
  const reach = Math.max(...before, ...after)
  const size = Math.max(...bounds) <= BOX_REACH * reach ? Math.max(...bounds) : 1.5 * reach
  // An optimum far outside is drawn at the chart's edge, on the line; the table has its true place.
  const overshoot = Math.abs(unclipped[0] - after[0])
  const beyond = after.map(
    (value, side) => value + (unclipped[side] - value) * Math.min(1, (0.45 * size) / overshoot || 0)
  )
  const least = Math.min(0, ...beyond) - 0.12 * size
  const most = Math.max(size, ...beyond) + 0.12 * size
  const [right, top] = bounds.map((bound) => Math.min(bound, 2 * most))
  const onLine = (first: number): number[] => [first, before[1] - labels[0] * labels[1] * (first - before[0])]
  const set = (
    label: string,
    at: number[][],
    style: Partial<ChartDataset<'scatter'>>
  ): ChartDataset<'scatter'> => ({ label, data: at.map(([x, y]) => ({ x, y })), borderWidth: 1.5, ...style })
  const line = { showLine: true, pointRadius: 0, pointHitRadius: 0 }
  const scale = (name: string): object => ({
    min: least,
    max: most,
    ticks: { maxTicksLimit: 6, includeBounds: false },
    ...axisTitle(`λ of row ${name}`)
  })
  return {
    type: 'scatter',
    data: {
      datasets: [
        set('after', [after], {
          pointRadius: 6,
          backgroundColor: colours.accent,
          borderColor: colours.surface
        }),
        set('before', [before], {
          pointRadius: 5,
          backgroundColor: colours.surface,
          borderColor: colours.text
        }),
        set(overshoot > 0.45 * size ? 'towards the best on the line' : 'best on the line', [beyond], {
          pointStyle: 'crossRot',
          pointRadius: 9,
          borderColor: colours.bad
        }),
        set('Σ λ y = 0', [onLine(least), onLine(most)], {
          ...line,
          pointStyle: 'line',
          borderColor: colours.text
        }),
        set(
          'the box',
          [
            [0, 0],
            [right, 0],
            [right, top],
            [0, top],
            [0, 0]
          ],
          {
            ...line,
            pointStyle: 'rect',
            fill: 'shape',
            borderColor: colours.accent,
            backgroundColor: withAlpha(colours.accent, 0.1)
          }
        )
      ]
    },
    options: { scales: { x: scale(props.names[0]), y: scale(props.names[1]) } }
  }
})

const caption = computed(() => {
  const bound = props.step.bounds.every(Number.isFinite)
    ? `0 ≤ λ ≤ ${[...new Set(props.step.bounds)].map((value) => formatNumber(value)).join(' and ')}`
    : 'λ ≥ 0'
  return clipped.value
    ? `The best point on the line lies outside the box (${bound}), so the step is clipped at its edge.`
    : `The best point on the line lies inside the box (${bound}), so the step goes all the way.`
})

function figures(): Figures {
  const { before, unclipped, after, bounds } = props.step
  return {
    columns: ['Point', ...props.names.map((name) => `λ of row ${name}`)],
    rows: [
      ['before', ...before],
      ['best on the line', ...unclipped],
      ['after', ...after],
      ['upper bound', ...bounds]
    ]
  }
}
</script>

<template>
  <ChartFrame title="The two-variable problem" :caption="caption" :config="config" :figures="figures" />
</template>

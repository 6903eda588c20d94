<script setup lang="ts">
// Plots the cross-validated metric against the number of features. Clicking a point selects that number.
import type { ChartConfiguration, ChartDataset } from 'chart.js'
import { computed } from 'vue'
import { counted, formatCount } from '#core/phrases'
import type { FeatureCurve } from '#core/search/feature-curve'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { withAlpha } from '#presentation/colours'
import { formatMetric } from '#presentation/metrics'
import { axisTitle } from '../../charts/chart-setup'
import ChartFrame, { type DataTable } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'

const MAX_ON_A_LINEAR_AXIS = 20
/** With more features than this, a logarithmic axis has ticks only at the powers of ten. */
const MAX_FOR_FINE_TICKS = 300
/**
 * The minimum ratio of the last tick (the feature total) to the tick before it, so that their labels do not overlap.
 */
const MIN_TICK_RATIO = 1.4

const props = defineProps<{ curve: FeatureCurve; total: number }>()
const count = defineModel<number>({ required: true })

function logarithmicTicks(total: number): number[] {
  const ticks = total > MAX_FOR_FINE_TICKS ? [1, 10, 100, 1000] : [1, 2, 5, 10, 20, 50, 100, 200]
  return [...ticks.filter((tick) => tick < total / MIN_TICK_RATIO), total]
}

/** The curve, moved up by this many standard errors. */
function shiftedCurve(standardErrors: number): ChartDataset<'line'>['data'] {
  return props.curve.points.map(({ count, metricValue, error }) => ({
    x: count,
    y: metricValue + standardErrors * error
  }))
}

const config = computed((): ChartConfiguration<'line'> => {
  const { points, metric } = props.curve
  const { accent, text } = theme.value
  const bandStyle = {
    borderWidth: 0,
    pointRadius: 0,
    pointHoverRadius: 0,
    pointStyle: 'rect',
    backgroundColor: withAlpha(accent, 0.16)
  }
  const isLogarithmic = props.total > MAX_ON_A_LINEAR_AXIS
  return {
    type: 'line',
    data: {
      datasets: [
        {
          label: 'cross-validated',
          data: shiftedCurve(0),
          borderColor: accent,
          backgroundColor: accent,
          borderWidth: 2,
          pointRadius: 3,
          clip: false
        },
        { label: '± 1 standard error', data: shiftedCurve(1), fill: '+1', ...bandStyle },
        { data: shiftedCurve(-1), ...bandStyle },
        {
          label: 'kept',
          data: shiftedCurve(0),
          showLine: false,
          borderColor: text,
          backgroundColor: 'transparent',
          pointBorderWidth: 2,
          pointRadius: points.map((point) => (point.count === count.value ? 7 : 0)),
          pointHoverRadius: 7,
          clip: false
        }
      ]
    },
    options: {
      layout: { padding: 8 },
      interaction: { mode: 'index', intersect: false },
      onClick(_event, hits): void {
        if (hits.length > 0) count.value = points[hits[0].index].count
      },
      scales: {
        x: {
          type: (isLogarithmic ? 'logarithmic' : 'linear') as 'linear',
          min: 1,
          max: props.total,
          afterBuildTicks(axis): void {
            if (isLogarithmic) axis.ticks = logarithmicTicks(props.total).map((value) => ({ value }))
          },
          ticks: { precision: 0, maxRotation: 0, callback: (value) => formatCount(Number(value)) },
          ...axisTitle('number of features')
        },
        y: {
          ticks: { maxTicksLimit: 6, callback: (value) => formatMetric(metric, Number(value)) },
          ...axisTitle(metricInWords(metric))
        }
      },
      plugins: {
        legend: { onClick: () => undefined, labels: { filter: ({ text }) => !!text } },
        tooltip: {
          filter: ({ datasetIndex }) => datasetIndex === 0,
          callbacks: {
            title: (items) => items.map(({ dataIndex }) => counted(points[dataIndex].count, 'feature')),
            label: ({ dataIndex }) =>
              `${formatMetric(metric, points[dataIndex].metricValue)} ± ${formatMetric(metric, points[dataIndex].error)}`,
            footer: () => 'Click to choose'
          }
        }
      }
    }
  }
})

function dataTable(): DataTable {
  const { points, metric } = props.curve
  return {
    columns: ['Features', metrics[metric].label, 'Standard error'],
    rows: points.map(({ count, metricValue, error }) => [count, metricValue, error])
  }
}
</script>

<template>
  <ChartFrame
    title="Score against the number of features"
    :caption="`${counted(curve.folds, 'fold')} of the ${counted(curve.rows, 'training row')}.`"
    :config="config"
    :data-table="dataTable"
  />
</template>

<script setup lang="ts">
// A line chart of each model's metric in each cross-validation fold.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted } from '#core/phrases'
import { type MetricName, metrics } from '#core/tasks/metrics'
import type { ChartLine } from '#presentation/charts/description'
import { describeRows, scoreCaveats } from '#presentation/evaluation'
import LineChart from '../charts/LineChart.vue'
import { themedLineStyle } from '../model-parts/line-style'

const props = defineProps<{
  models: ModelSummary[]
  /** Each model's cross-validation, over the same folds. */
  evaluations: Evaluation[]
  metric: MetricName
}>()

function pointsOf({ folds }: Evaluation): ChartLine['points'] {
  return (folds ?? []).flatMap((result) => {
    const value = result[props.metric]
    if (value === undefined) return []
    const rows = counted(result.rows, 'row')
    return [{ x: result.fold, y: value, note: result.converged ? rows : `${rows} · unfinished` }]
  })
}

const lines = computed(() =>
  props.evaluations.map((evaluation, index): ChartLine => {
    const { name } = props.models[index]
    const label = evaluation.estimate === 'optimistic' ? `${name} (${scoreCaveats(evaluation)})` : name
    return { ...themedLineStyle(index), label, marker: 'circle', points: pointsOf(evaluation) }
  })
)
</script>

<template>
  <LineChart
    title="Scores by fold"
    :caption="describeRows(evaluations[0])"
    :x="{ title: 'Fold', whole: true }"
    :y="{ title: metrics[metric].label, share: metrics[metric].unit === 'share' }"
    :lines="lines"
  />
</template>

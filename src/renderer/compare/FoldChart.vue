<script setup lang="ts">
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted } from '#core/phrases'
import { type MetricName, metrics } from '#core/tasks/metrics'
import { describeRows, scoreCaveats } from '#presentation/evaluation'
import LineChart, { type Line } from '../charts/LineChart.vue'
import { modelLook } from '../model-parts/model-lines'

/** `scores` are each model's cross-validated ones, over the same folds. */
const props = defineProps<{ models: ModelSummary[]; scores: Evaluation[]; metric: MetricName }>()

const lines = computed(() =>
  props.scores.map((scores, place): Line => ({
    ...modelLook(place),
    label: props.models[place].name + (scores.estimate === 'optimistic' ? ` (${scoreCaveats(scores)})` : ''),
    marker: 'circle',
    points: (scores.folds ?? []).flatMap(({ fold, rows, converged, [props.metric]: y }) =>
      y === undefined ? [] : [{ x: fold, y, note: counted(rows, 'row') + (converged ? '' : ' · unfinished') }]
    )
  }))
)
</script>

<template>
  <LineChart
    title="Scores by fold"
    :caption="describeRows(scores[0])"
    :x="{ title: 'Fold', whole: true }"
    :y="{ title: metrics[metric].label, share: metrics[metric].unit === 'share' }"
    :lines="lines"
  />
</template>

<script setup lang="ts">
// One row's prediction, with its note. The slot goes beside the figures.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { PredictedRow } from '#contract/predict'
import { intervalName } from '#presentation/prediction-intervals'
import NoticeBox from '../ui/NoticeBox.vue'
import StatTile from '../ui/StatTile.vue'
import { formatAnswer } from './answers'
import { findsOutliers } from '#core/tasks/by-task'

const props = defineProps<{ model: ModelSummary; row: PredictedRow }>()

const MOST_PROBABILITIES = 3

const tiles = computed(() => {
  const { answers } = props.row
  const likeliest = answers
    .filter(({ role }) => role === 'probability')
    .sort((a, b) => Number(b.cell) - Number(a.cell))
  const [low, high] = answers.filter(({ role }) => role === 'range').map((end) => formatAnswer(end, end.cell))
  const { rangeShare } = props.model
  const labels: Partial<Record<string, string>> = {
    prediction: findsOutliers(props.model.fittedTarget)
      ? 'This row is'
      : `Predicted ${props.model.fittedTarget.name}`,
    score: 'Score'
  }
  return [
    ...answers.filter(({ role }) => role !== 'probability' && role !== 'range'),
    ...likeliest.slice(0, MOST_PROBABILITIES)
  ]
    .map((answer) => ({
      label: labels[answer.role] ?? answer.label.replace('probability_', 'Probability of '),
      value: formatAnswer(answer, answer.cell)
    }))
    .concat(rangeShare ? { label: intervalName(rangeShare), value: `${low} to ${high}` } : [])
})
</script>

<template>
  <div class="stack">
    <div class="row wrap stat-tiles breaks" aria-live="polite">
      <StatTile v-for="tile in tiles" :key="tile.label" v-bind="tile" /><slot />
    </div>
    <NoticeBox v-if="row.note" class="small" :message="row.note" />
  </div>
</template>

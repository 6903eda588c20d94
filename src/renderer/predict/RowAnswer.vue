<script setup lang="ts">
// One row's prediction, with its note. The slot is placed beside the tiles.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { PredictedRow } from '#contract/predict'
import { needsTarget } from '#core/tasks/by-task'
import { intervalName } from '#presentation/prediction-intervals'
import NoticeBox from '../ui/NoticeBox.vue'
import StatTile from '../ui/StatTile.vue'
import { formatAnswer } from './prediction-columns'

const props = defineProps<{ model: ModelSummary; row: PredictedRow }>()

type Answer = PredictedRow['answers'][number]

const MAX_PROBABILITIES = 3

function labelOf({ role, label }: Answer): string {
  const { fittedTarget } = props.model
  if (role === 'prediction')
    return needsTarget(fittedTarget) ? `Predicted ${fittedTarget.name}` : 'This row is'
  if (role === 'score') return 'Score'
  return label.replace('probability_', 'Probability of ')
}

/** The prediction and its score come first, then the highest probabilities, and then the prediction interval. */
const tiles = computed(() => {
  const { answers } = props.row
  const mainAnswers = answers.filter(({ role }) => role !== 'probability' && role !== 'range')
  const highestProbabilities = answers
    .filter(({ role }) => role === 'probability')
    .sort((a, b) => Number(b.cell) - Number(a.cell))
    .slice(0, MAX_PROBABILITIES)
  const answerTiles = [...mainAnswers, ...highestProbabilities].map((answer) => ({
    label: labelOf(answer),
    value: formatAnswer(answer, answer.cell)
  }))

  const { rangeShare } = props.model
  if (!rangeShare) return answerTiles
  const [low, high] = answers.filter(({ role }) => role === 'range').map((end) => formatAnswer(end, end.cell))
  return [...answerTiles, { label: intervalName(rangeShare), value: `${low} to ${high}` }]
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

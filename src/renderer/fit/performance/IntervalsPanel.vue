<script setup lang="ts">
// Chooses the level of a regression's prediction intervals, and shows their coverage on unseen rows.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { testSets } from '#core/evaluate/evaluation'
import { describeRows } from '#presentation/evaluation'
import { formatPercent } from '#presentation/numbers'
import {
  describeCoverageContext,
  formatCoverageLevel,
  intervalName
} from '#presentation/prediction-intervals'
import { orNone } from '../../ui/choice'
import SelectField from '../../ui/SelectField.vue'
import StatTile from '../../ui/StatTile.vue'
import { useFit } from '../../model-state/use-fit'
import { useScores } from './use-scores'

const USUAL_LEVELS = [0.5, 0.8, 0.9, 0.95, 0.99]

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const { requests } = useScores()

const chosenLevel = computed(() => (fit.settings ?? props.model.settings).interval)
const choices = computed(() => {
  const levels = [...new Set([...USUAL_LEVELS, chosenLevel.value ?? USUAL_LEVELS[0]])].sort()
  return orNone(
    'No interval',
    levels.map((value) => ({ value, label: `To hold ${formatCoverageLevel(value)} of the values` }))
  )
})
const tiles = computed(() =>
  testSets
    .map((testSet) => requests[testSet].value)
    .flatMap((scores) =>
      scores?.coverage
        ? {
            label: `Inside the ${intervalName(scores.coverage.promised)} (${describeRows(scores)})`,
            value: formatPercent(scores.coverage.covered),
            context: describeCoverageContext(scores.coverage)
          }
        : []
    )
)
</script>

<template>
  <section class="stack" aria-label="How sure">
    <h3>How sure is each prediction?</h3>
    <div class="row wrap top tiles-row">
      <SelectField
        label="Prediction interval"
        :choices="choices"
        :model-value="chosenLevel"
        @update:model-value="fit.apply({ interval: $event })"
      />
      <StatTile v-for="tile in tiles" :key="tile.label" v-bind="tile" />
    </div>
    <p class="small muted">
      A prediction interval gives each prediction a low and a high. It is wider for the kinds of row on which
      the model makes larger errors. Predict then adds the columns “low” and “high”.
    </p>
  </section>
</template>

<style scoped>
.tiles-row {
  gap: 10px 32px;
}
</style>

<script setup lang="ts">
// Shows the settings and the search metric of the selected cell in the tuning heat map.
import { computed } from 'vue'
import { counted, formatCount } from '#core/phrases'
import { type CandidateResult, sameCandidate } from '#core/search/candidates'
import type { GridSearch } from '#core/search/record'
import type { TaskName } from '#core/tasks/by-task'
import { metrics } from '#core/tasks/metrics'
import { formatMetric } from '#presentation/metrics'
import { describeGridPoint, describeSubgrid } from '#presentation/search'
import StatTile from '../../ui/StatTile.vue'
import { caveatOf } from './caveat'

const props = defineProps<{
  search: GridSearch
  cell: CandidateResult
  running: boolean
  task: TaskName
  /** The model's ν setting. It is shown only in regression, where it replaces ε. */
  regressionNu: number | null
}>()

const heading = computed(() => {
  const { best, tied, metric } = props.search
  if (!best) return 'This cell'
  if (!sameCandidate(best.candidate, props.cell.candidate))
    return `This cell · the best cell scored ${formatMetric(metric, best.metricValue)}`
  const theBest = props.running ? 'The best so far' : 'The best'
  return tied > 1 ? `${theBest}: the simplest of ${formatCount(tied)} that tie` : theBest
})
const details = computed(() => {
  const { candidate, metricValue, supportVectors } = props.cell
  const kernelDescription = describeSubgrid(candidate, props.task, props.regressionNu)
  return metricValue === null
    ? kernelDescription
    : `${kernelDescription} · about ${counted(supportVectors, 'support vector')}`
})
const caveat = computed(() => caveatOf(props.cell, props.search))
</script>

<template>
  <section class="stack" aria-label="The chosen cell">
    <div :aria-live="running ? 'off' : 'polite'" aria-atomic="true">
      <p class="small muted">{{ heading }}</p>
      <h3 class="figures">{{ describeGridPoint(cell.candidate) }}</h3>
      <p class="small muted">{{ details }}</p>
      <StatTile
        class="score"
        :label="`${metrics[search.metric].label} in the search · optimistic`"
        :value="formatMetric(search.metric, cell.metricValue)"
        context="All cells were tested on the same rows, so the one you pick may lead by luck. Do not report this score."
      />
    </div>
    <p v-if="caveat" class="small warn">{{ caveat }}</p>
    <div class="row"><slot /></div>
  </section>
</template>

<style scoped>
h3 {
  font-size: 15px;
}
.score {
  margin-top: 10px;
}
</style>

<script setup lang="ts">
// Shows the settings and the search metric of the selected cell in the tuning heat map.
import { computed } from 'vue'
import { counted, formatCount } from '#core/phrases'
import { type CandidateResult, sameCandidate } from '#core/search/candidates'
import type { GridSearch } from '#core/search/record'
import type { TaskName } from '#core/tasks/by-task'
import { metricInWords } from '#core/tasks/metrics'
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
  nu: number | null
}>()

const heading = computed(() => {
  const { best, tied, metric } = props.search
  if (!best) return 'This cell'
  if (!sameCandidate(best.candidate, props.cell.candidate))
    return `This cell · the best has ${formatMetric(metric, best.score)}`
  const theBest = props.running ? 'The best so far' : 'The best'
  return tied > 1 ? `${theBest}: the simplest of ${formatCount(tied)} that tie` : theBest
})
const details = computed(() => {
  const { candidate, score, supportVectors } = props.cell
  const subgrid = describeSubgrid(candidate, props.task, props.nu)
  return score === null ? subgrid : `${subgrid} · about ${counted(supportVectors, 'support vector')}`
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
        :label="`Search ${metricInWords(search.metric)} · optimistic`"
        :value="formatMetric(search.metric, cell.score)"
        context="The best of many tries on the same rows is partly luck. Do not report this score."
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

<script setup lang="ts">
import { computed } from 'vue'
import { counted, formatCount } from '#core/phrases'
import { type CandidateResult, sameCandidate } from '#core/search/candidates'
import type { Search } from '#core/search/record'
import type { TaskName } from '#core/tasks/by-task'
import { metricInWords } from '#core/tasks/metrics'
import { formatMetric } from '#presentation/metrics'
import { describePlace, describeSubgrid } from '#presentation/search'
import StatTile from '../../ui/StatTile.vue'
import { caveatOf } from './cell-words'

const props = defineProps<{
  search: Search
  cell: CandidateResult
  running: boolean
  task: TaskName
  nu: number | null
}>()

const standing = computed(() => {
  const { best, tied, metric } = props.search
  if (!best) return 'This cell'
  if (!sameCandidate(best.candidate, props.cell.candidate))
    return `This cell · the best has ${formatMetric(metric, best.score)}`
  return `The best${props.running ? ' so far' : ''}${tied > 1 ? `: the simplest of ${formatCount(tied)} that tie` : ''}`
})
const caveat = computed(() => caveatOf(props.cell, props.search))
</script>

<template>
  <section class="stack" aria-label="The chosen cell">
    <div :aria-live="running ? 'off' : 'polite'" aria-atomic="true">
      <p class="small muted">{{ standing }}</p>
      <h3 class="figures">{{ describePlace(cell.candidate) }}</h3>
      <p class="small muted">
        {{ describeSubgrid(cell.candidate, task, nu)
        }}<template v-if="cell.score !== null">
          · about {{ counted(cell.supportVectors, 'support vector') }}</template
        >
      </p>
      <StatTile
        class="score"
        :label="`Search ${metricInWords(search.metric)} · optimistic`"
        :value="formatMetric(search.metric, cell.score)"
        context="The pick of many tries on the same rows owes something to luck. Do not report it."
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

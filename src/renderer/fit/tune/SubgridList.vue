<script setup lang="ts">
// If a search has several heat maps, shows a button for each, labelled with its best metric value.
import { computed } from 'vue'
import { inSubgrid, bestCandidates } from '#core/search/candidates'
import type { GridSearch } from '#core/search/record'
import type { Candidate } from '#core/settings/search-record'
import type { TaskName } from '#core/tasks/by-task'
import { formatMetric } from '#presentation/metrics'
import { describeSubgrid } from '#presentation/search'

const props = defineProps<{ search: GridSearch; picked: Candidate; task: TaskName; nu: number | null }>()
defineEmits<{ pick: [candidate: Candidate] }>()

const subgrids = computed(() => {
  const { results, metric } = props.search
  const byName = Map.groupBy(results, ({ candidate }) => describeSubgrid(candidate, props.task, props.nu))
  return Array.from(byName, ([name, cells]) => ({
    name,
    best: bestCandidates(cells, metric).at(0) ?? cells[0]
  }))
})
</script>

<template>
  <section v-if="subgrids.length > 1" class="stack gap-4" aria-label="Heat maps">
    <h3>The best of each heat map</h3>
    <button
      v-for="{ name, best } in subgrids"
      :key="name"
      class="button small row"
      :aria-pressed="inSubgrid(best.candidate, picked)"
      @click="$emit('pick', best.candidate)"
    >
      <span class="truncate">{{ name }}</span>
      <span class="push figures">{{ formatMetric(search.metric, best.metricValue) }}</span>
    </button>
  </section>
</template>

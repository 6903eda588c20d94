<script setup lang="ts">
// Where a search has several heat maps: each one's best score, and the way to it.
import { computed } from 'vue'
import { inSubgrid, leaders } from '#core/search/candidates'
import type { Search } from '#core/search/record'
import type { Candidate } from '#core/settings/search-record'
import type { TaskName } from '#core/tasks/by-task'
import { formatMetric } from '#presentation/metrics'
import { describeSubgrid } from '#presentation/search'

const props = defineProps<{ search: Search; shown: Candidate; task: TaskName; nu: number | null }>()
defineEmits<{ pick: [candidate: Candidate] }>()

const subgrids = computed(() =>
  Array.from(
    Map.groupBy(props.search.results, ({ candidate }) => describeSubgrid(candidate, props.task, props.nu)),
    ([name, cells]) => ({ name, top: leaders(cells, props.search.metric).at(0) ?? cells[0] })
  )
)
</script>

<template>
  <section v-if="subgrids.length > 1" class="stack gap-4" aria-label="Heat maps">
    <h3>The best of each heat map</h3>
    <button
      v-for="{ name, top } in subgrids"
      :key="name"
      class="button small row"
      :aria-pressed="inSubgrid(top.candidate, shown)"
      @click="$emit('pick', top.candidate)"
    >
      <span class="truncate">{{ name }}</span>
      <span class="push figures">{{ formatMetric(search.metric, top.score) }}</span>
    </button>
  </section>
</template>

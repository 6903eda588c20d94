<script setup lang="ts">
import { computed } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { metrics, metricsFor } from '#core/tasks/metrics'
import { formatInterval } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import ShortTable from '../../ui/ShortTable.vue'

const props = defineProps<{ scores: Evaluation }>()

const byClass = ['f1', 'rocAuc', 'averagePrecision']
const whose = computed(() =>
  props.scores.classes.length === 2
    ? `, for “${props.scores.classes[1].name}”`
    : ', averaged over the classes'
)

const lines = computed(() =>
  metricsFor(props.scores.task)
    .filter((name) => props.scores[name] !== undefined)
    .map((name) => {
      const interval = props.scores.intervals[name]
      return {
        name,
        ...metrics[name],
        meaning: metrics[name].meaning + (byClass.includes(name) ? whose.value : ''),
        interval: interval && formatInterval(name, interval)
      }
    })
)
</script>

<template>
  <ShortTable
    aria-label="All scores"
    :headings="[
      'Measure',
      'Score',
      '95% interval',
      'Baseline',
      ...(scores.lastValue ? ['Last value'] : []),
      'Meaning'
    ]"
    :words="[scores.lastValue ? 5 : 4]"
  >
    <tr v-for="{ name, label, meaning, interval } in lines" :key="name">
      <th scope="row">{{ label }}<span v-if="name === scores.goal" class="small muted"> · the goal</span></th>
      <td class="number">{{ formatMetric(name, scores[name]) }}</td>
      <td class="number muted">{{ interval }}</td>
      <td class="number muted">{{ formatMetric(name, scores.baseline[name]) }}</td>
      <td v-if="scores.lastValue" class="number muted">{{ formatMetric(name, scores.lastValue[name]) }}</td>
      <td class="meaning small muted">{{ meaning }}</td>
    </tr>
  </ShortTable>
</template>

<style scoped>
.table {
  flex: 3 1 640px;
}
:deep(th) {
  white-space: nowrap;
}
.meaning {
  font-variant-numeric: normal;
}
</style>

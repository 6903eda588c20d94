<script setup lang="ts">
import { computed } from 'vue'
import type { Scores } from '#core/evaluate/scores'
import { formatInterval, formatMetric, metrics, metricsFor } from '#contract/scores'

const props = defineProps<{ scores: Scores }>()

const lines = computed(() =>
  metricsFor(props.scores.task)
    .filter((name) => props.scores[name] !== undefined)
    .map((name) => {
      const interval = props.scores.intervals[name]
      return { name, ...metrics[name], interval: interval && formatInterval(name, interval) }
    })
)
</script>

<template>
  <table class="table" aria-label="All scores">
    <thead>
      <tr>
        <th scope="col">Measure</th>
        <th scope="col" class="number">Score</th>
        <th scope="col" class="number">95% interval</th>
        <th scope="col" class="number">Baseline</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="{ name, label, meaning, interval } in lines" :key="name">
        <th scope="row">
          {{ label }}
          <div class="small muted">{{ meaning }}</div>
        </th>
        <td class="number">{{ formatMetric(name, scores[name]) }}</td>
        <td class="number muted">{{ interval }}</td>
        <td class="number muted">{{ formatMetric(name, scores.baseline[name]) }}</td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
.table {
  flex: 1 1 440px;
}
</style>

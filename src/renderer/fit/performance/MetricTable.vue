<script setup lang="ts">
// A table of all the metrics of one evaluation, with their intervals and baselines.
import { computed } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { type MetricName, metrics, metricsFor } from '#core/tasks/metrics'
import { formatInterval } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import ShortTable from '../../ui/ShortTable.vue'

const props = defineProps<{ scores: Evaluation }>()

/** These metrics are computed for one class at a time. */
const PER_CLASS_METRICS: MetricName[] = ['f1', 'rocAuc', 'averagePrecision']

function describeMetric(name: MetricName): string {
  const { meaning } = metrics[name]
  const { classes } = props.scores
  if (!PER_CLASS_METRICS.includes(name)) return meaning
  return classes.length === 2
    ? `${meaning}, for “${classes[1].name}”`
    : `${meaning}, averaged over the classes`
}

const headings = computed(() => {
  const names = ['Measure', 'Score', '95% interval', 'Baseline']
  if (props.scores.lastValue) names.push('Last value')
  return [...names, 'Meaning']
})

const lines = computed(() =>
  metricsFor(props.scores.task)
    .filter((name) => props.scores[name] !== undefined)
    .map((name) => {
      const interval = props.scores.intervals[name]
      return {
        name,
        label: metrics[name].label,
        meaning: describeMetric(name),
        interval: interval && formatInterval(name, interval)
      }
    })
)
</script>

<template>
  <ShortTable aria-label="All scores" :headings="headings" :words="[headings.length - 1]">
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

<script setup lang="ts">
// The metrics that a search, a selection or a shuffle can be judged by.
import { computed } from 'vue'
import type { TaskName } from '#core/tasks/by-task'
import { metrics, type SearchMetric, searchMetrics } from '#core/tasks/metrics'
import SelectField from '../../ui/SelectField.vue'

const props = defineProps<{ task: TaskName }>()
const metric = defineModel<SearchMetric>({ required: true })

const choices = computed(() =>
  searchMetrics
    .filter((name) => metrics[name].task === props.task)
    .map((value) => ({ value, label: metrics[value].label }))
)
</script>

<template>
  <SelectField v-model="metric" label="Judge by" inline :title="metrics[metric].meaning" :choices="choices" />
</template>

<script setup lang="ts">
// The metrics that a search, a selection or a shuffle can be judged by.
import { computed } from 'vue'
import type { TaskName } from '#core/tasks/by-task'
import { metrics, type SearchMetric, searchMetrics } from '#core/tasks/metrics'
import LabelledField from '../../ui/LabelledField.vue'
import SelectBox from '../../ui/SelectBox.vue'

const props = defineProps<{ task: TaskName }>()
const metric = defineModel<SearchMetric>({ required: true })

const choices = computed(() =>
  searchMetrics
    .filter((name) => metrics[name].task === props.task)
    .map((value) => ({ value, label: metrics[value].label }))
)
</script>

<template>
  <LabelledField label="Judge by" inline :title="metrics[metric].meaning">
    <SelectBox v-model="metric" :choices="choices" />
  </LabelledField>
</template>

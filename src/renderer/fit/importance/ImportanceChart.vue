<script setup lang="ts">
// Permutation importance: how much worse the metric gets when each feature is shuffled.
import { computed } from 'vue'
import type { ModelImportance } from '#contract/features'
import { importanceChart } from '#presentation/charts/features'
import { mix } from '#presentation/colours'
import type { DataTable } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'
import RankedBars from './RankedBars.vue'

const props = defineProps<{ importance: ModelImportance }>()
defineEmits<{ open: [name: string] }>()

const chart = computed(() => {
  const { surface, accent, text } = theme.value
  return importanceChart(props.importance, { bar: mix(surface, accent, 0.6), whisker: text })
})

function dataTable(): DataTable {
  const { axisTitle, bars } = chart.value
  return {
    columns: ['Feature', axisTitle, 'Standard deviation'],
    rows: bars.map(({ name, value, spread }) => [name, value, spread])
  }
}
</script>

<template>
  <RankedBars v-bind="chart" :data-table="dataTable" @open="$emit('open', $event)" />
</template>

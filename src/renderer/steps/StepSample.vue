<script setup lang="ts">
// A few rows of a step's result.
import { computed } from 'vue'
import type { StepSample } from '#contract/steps'
import { heightForRows } from '../ui/table-layout'
import { loaderOf, type TableColumn } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'

const props = defineProps<{ sample: StepSample }>()

const columns = computed(() => {
  const { columns, effect } = props.sample
  return columns.map(({ name, type }, index): TableColumn => ({
    label: name,
    numeric: type === 'number',
    holdsNames: type === 'category',
    // The step's new columns come last.
    highlighted: index >= columns.length - effect.addedColumns
  }))
})
const load = computed(() => loaderOf(props.sample.rows))
</script>

<template>
  <VirtualTable
    label="Some rows of the result"
    :style="{ flex: 'none', height: heightForRows(sample.rows.length) }"
    :columns
    :row-count="sample.rows.length"
    :load
  />
</template>

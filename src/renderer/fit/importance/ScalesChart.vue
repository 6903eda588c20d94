<script setup lang="ts">
// A bar chart of the scale that the model learnt for each prepared column.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { formatNumber } from '#presentation/numbers'
import { useQuery } from '../../bridge/use-request'
import type { DataTable } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'
import RequestFrame from '../../ui/RequestFrame.vue'
import RankedBars from './RankedBars.vue'

const props = defineProps<{ model: ModelSummary }>()
const request = useQuery('features.scales', () => ({ modelId: props.model.id }))

const AXIS_TITLE = 'learnt scale'
const bars = computed(() =>
  (request.value ?? []).map(({ name, scale }) => ({
    name,
    value: scale,
    spread: 0,
    colour: theme.value.accent,
    tooltip: `× ${formatNumber(scale, 3)}`
  }))
)

function dataTable(): DataTable {
  return {
    columns: ['Prepared column', AXIS_TITLE],
    rows: bars.value.map(({ name, value }) => [name, value])
  }
}
</script>

<template>
  <RequestFrame :request="request">
    <RankedBars
      title="Learnt scales"
      caption="Each prepared column is multiplied by its scale. Above 1 it counts for more in the kernel’s distance, and near 0 it is ignored."
      :axis-title="AXIS_TITLE"
      :bars="bars"
      :legend="[{ text: AXIS_TITLE, colour: theme.accent }]"
      :data-table="dataTable"
    />
  </RequestFrame>
</template>

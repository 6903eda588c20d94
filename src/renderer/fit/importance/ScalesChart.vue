<script setup lang="ts">
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { formatNumber } from '#presentation/numbers'
import { useQuery } from '../../bridge/use-request'
import { theme } from '../../charts/theme'
import RequestFrame from '../../ui/RequestFrame.vue'
import RankedBars from './RankedBars.vue'

const props = defineProps<{ model: ModelSummary }>()
const request = useQuery('features.scales', () => ({ modelId: props.model.id }))

const AXIS = 'learnt scale'
const bars = computed(() =>
  (request.value ?? []).map(({ name, scale }) => ({
    name,
    value: scale,
    spread: 0,
    colour: theme.value.accent,
    tooltip: `× ${formatNumber(scale, 3)}`
  }))
)
</script>

<template>
  <RequestFrame :request="request">
    <RankedBars
      title="Learnt scales"
      caption="Each prepared column is multiplied by its scale. Above 1 it counts for more in the kernel’s distance, and near 0 it is ignored."
      :axis="AXIS"
      :bars="bars"
      :legend="[{ text: AXIS, colour: theme.accent }]"
      :figures="
        () => ({ columns: ['Prepared column', AXIS], rows: bars.map(({ name, value }) => [name, value]) })
      "
    />
  </RequestFrame>
</template>

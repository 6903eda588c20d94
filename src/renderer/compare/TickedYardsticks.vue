<script setup lang="ts">
// Compares the best ticked model with the yardsticks, which are simple reference models.
import type { ModelSummary } from '#contract/models'
import type { Evaluations } from '#core/evaluate/evaluation'
import { useQuery } from '../bridge/use-request'
import YardstickTable from '../model-parts/YardstickTable.vue'
import { useYardsticks } from '../model-state/use-yardsticks'

const props = defineProps<{ model: ModelSummary; evaluations: Partial<Evaluations> }>()
const yardsticks = useYardsticks()
const request = useQuery('scores.yardsticks', () => ({ modelId: props.model.id, compute: yardsticks.wanted }))
</script>

<template>
  <YardstickTable class="card flex-none" :request :model :scores="evaluations" :name="model.name" />
</template>

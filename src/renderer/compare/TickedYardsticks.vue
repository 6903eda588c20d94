<script setup lang="ts">
import type { ModelSummary } from '#contract/models'
import type { Evaluations } from '#core/evaluate/evaluation'
import { useQuery } from '../bridge/use-request'
import YardstickTable from '../model-parts/YardstickTable.vue'
import { useYardsticks } from '../model-state/use-yardsticks'

const props = defineProps<{ model: ModelSummary; scores: Partial<Evaluations> }>()
const asked = useYardsticks()
const request = useQuery('scores.yardsticks', () => ({ modelId: props.model.id, compute: asked.wanted }))
</script>

<template>
  <YardstickTable class="card flex-none" :request :model :scores :name="model.name" />
</template>

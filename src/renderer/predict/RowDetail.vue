<script setup lang="ts">
import type { ModelSummary } from '#contract/models'
import type { Scored } from '#contract/predict'
import { formatCount } from '#contract/wording'
import { useQuery } from '../bridge/use-request'
import RequestFrame from '../ui/RequestFrame.vue'
import RowAnswer from './RowAnswer.vue'

const props = defineProps<{ scored: Scored; model: ModelSummary; row: number }>()
defineEmits<{ close: [] }>()

const answer = useQuery('predict.row', () => ({ ...props.scored, row: props.row }))
</script>

<template>
  <section class="card stack row-detail" :aria-label="`Row ${row + 1}`">
    <div class="row">
      <h3>Row {{ formatCount(row + 1) }}</h3>
      <button class="link small push" @click="$emit('close')">Back to the summary</button>
    </div>
    <RequestFrame :request="answer">
      <RowAnswer v-if="answer.value" class="answer" :model="model" :row="answer.value" />
    </RequestFrame>
  </section>
</template>

<style scoped>
.row-detail {
  gap: 4px;
  min-height: 0;
}
.answer {
  overflow-y: auto;
}
</style>

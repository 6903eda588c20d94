<script setup lang="ts">
import type { ModelSummary } from '#contract/models'
import type { PredictedRow } from '#contract/predict'
import WhyPrediction from '../explain/WhyPrediction.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import NoticeBox from '../ui/NoticeBox.vue'

defineProps<{ model: ModelSummary; row: PredictedRow; caption: string; caveat?: string }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <ModalDialog
    :title="row.isScored ? 'Why this prediction?' : 'Why no prediction?'"
    :size="row.isScored ? 'large' : undefined"
    @close="$emit('close')"
  >
    <NoticeBox v-if="caveat" class="small" tone="info" :message="caveat" />
    <NoticeBox v-if="row.note" class="small" :message="row.note" />
    <div v-if="row.isScored">
      <WhyPrediction :model-id="model.id" :record="row.record" :caption="caption" />
    </div>
    <template #actions><button class="button" autofocus @click="$emit('close')">Close</button></template>
  </ModalDialog>
</template>

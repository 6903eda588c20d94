<script setup lang="ts">
import { computed } from 'vue'
import type { PredictionPreview } from '#contract/predict'
import { formatCount } from '#core/phrases'
import type { ColumnMapping } from '#core/predict/match-columns'
import FoldOut from '../ui/FoldOut.vue'
import PairingList from './PairingList.vue'

const props = defineProps<{ preview: PredictionPreview }>()
defineEmits<{ pair: [pairs: ColumnMapping] }>()

const summary = computed(() => {
  const features = props.preview.pairings.filter(({ isTarget }) => !isTarget)
  return `${formatCount(features.filter(({ column }) => column !== null).length)} of ${formatCount(features.length)} matched`
})
</script>

<template>
  <FoldOut title="Columns" :summary="summary">
    <PairingList :pairings="preview.pairings" :columns="preview.inputColumns" @pair="$emit('pair', $event)" />
  </FoldOut>
</template>

<script setup lang="ts">
// The page of a model that was imported without its data. The user can predict with it, or fit its settings on a
// dataset.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { describeModel } from '#presentation/model'
import PredictView from '../predict/PredictView.vue'
import { createPredictChoices } from '../predict/use-predict-choices'
import FitAgainDialog from '../update/FitAgainDialog.vue'

const props = defineProps<{ model: ModelSummary }>()
const fittingAgain = ref(false)
const choices = createPredictChoices()

const subtitle = computed(() => {
  const { model } = props
  const source = `fitted on ${counted(model.trainingRows, 'row')} of ${model.dataName}`
  const settings = describeModel(model)
  // A model that was never renamed is named after its settings.
  return model.name === settings ? source : `${settings} · ${source}`
})
</script>

<template>
  <div class="stack gap-0 grow">
    <header class="row">
      <h2 class="truncate">{{ model.name }}</h2>
      <span class="muted small truncate">{{ subtitle }}</span>
      <button class="button push" @click="fittingAgain = true">Fit again on a dataset…</button>
    </header>
    <FitAgainDialog v-if="fittingAgain" :model @close="fittingAgain = false" />
    <PredictView :model="model" :choices="choices" />
  </div>
</template>

<style scoped>
header {
  flex: none;
  gap: 12px;
  height: 47px;
  padding: 0 16px;
  border-bottom: 1px solid var(--line);
  background: var(--surface);
}
</style>

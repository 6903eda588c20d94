<script setup lang="ts">
// A model that came without its data can predict, and lend its recipe to a dataset.
import { ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { describeModel } from '#presentation/model'
import PredictView from '../predict/PredictView.vue'
import { newPredictChoices } from '../predict/use-predict-choices'
import FitAgainDialog from '../update/FitAgainDialog.vue'

defineProps<{ model: ModelSummary }>()
const fittingAgain = ref(false)
const choices = newPredictChoices()
</script>

<template>
  <div class="stack gap-0 grow">
    <header class="row">
      <h2 class="truncate">{{ model.name }}</h2>
      <span class="muted small truncate">
        {{ model.name === describeModel(model) ? '' : `${describeModel(model)} · ` }}fitted on
        {{ counted(model.trainingRows, 'row') }} of {{ model.dataName }}
      </span>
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

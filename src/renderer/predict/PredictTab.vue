<script setup lang="ts">
import { computed, toRefs } from 'vue'
import type { ModelSummary } from '#contract/models'
import { useFit } from '../model-state/use-fit'
import { useDataset } from '../state/dataset'
import { useLibrary } from '../state/library'
import { useSavedModels } from '../state/saved-models'
import EmptyState from '../ui/EmptyState.vue'
import SelectBox from '../ui/SelectBox.vue'
import AddProbabilities from './AddProbabilities.vue'
import PredictView from './PredictView.vue'
import { usePredictTab } from './use-predict-choices'

const library = useLibrary()
const fit = useFit()
const saved = useSavedModels(useDataset().value.id)

/** The unsaved fit first, then the saved ones from the newest, then any that came without data. */
const models = computed(() => {
  const own = (saved.value ?? []).toReversed()
  const draft = fit.model && !fit.model.saved ? [fit.model] : []
  return [...draft, ...own, ...library.importedModels]
})

/** Until the user picks another, the model is the one on show in Fit. */
const { choices: predictChoices, picked } = toRefs(usePredictTab())
const model = computed(() => {
  const id = picked.value && picked.value.besideFit === fit.model?.id ? picked.value.id : fit.model?.id
  return models.value.find((candidate) => candidate.id === id) ?? models.value.at(0)
})

function labelOf({ name, saved, versionId, status }: ModelSummary): string {
  const origin = !saved
    ? `${fit.outdated ? 'Earlier' : 'Current'} fit: `
    : versionId === null
      ? 'Imported: '
      : ''
  return `${origin}${name}${status.verdict === 'unfinished' ? ' (unfinished)' : ''}`
}
const choices = computed(() => models.value.map((entry) => ({ value: entry.id, label: labelOf(entry) })))
</script>

<template>
  <PredictView v-if="model && saved.value" :model="model" :choices="predictChoices">
    <SelectBox
      label="Model"
      :model-value="model.id"
      :choices="choices"
      @update:model-value="picked = { id: $event, besideFit: fit.model?.id }"
    />
    <template #remark
      ><AddProbabilities :model="model" @saved="picked = { id: $event, besideFit: fit.model?.id }"
    /></template>
  </PredictView>
  <EmptyState
    v-else-if="saved.value"
    class="grow"
    title="No model yet"
    detail="Fit one, and then come here to see what it says about new rows."
  >
    <button class="button primary" @click="library.tab = 'fit'">Go to Fit</button>
  </EmptyState>
</template>

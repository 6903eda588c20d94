<script setup lang="ts">
// The Predict tab of a dataset. It selects a model and passes it to PredictView.
import { computed } from 'vue'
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
const savedModels = useSavedModels(useDataset().value.id)
const tab = usePredictTab()

/** The models to choose from: the unsaved fit, then saved models from newest to oldest, then imported models. */
const models = computed(() => {
  const draft = fit.model && !fit.model.saved ? [fit.model] : []
  const newestFirst = (savedModels.value ?? []).toReversed()
  return [...draft, ...newestFirst, ...library.importedModels]
})

/**
 * The selected model. It follows the Fit tab's model. A model picked here overrides that until the Fit tab's model
 * changes.
 */
const model = computed(() => {
  const { picked } = tab
  const id = picked && picked.fitModelId === fit.model?.id ? picked.id : fit.model?.id
  return models.value.find((candidate) => candidate.id === id) ?? models.value.at(0)
})

function pickModel(id: number): void {
  tab.picked = { id, fitModelId: fit.model?.id }
}

function labelPrefix({ saved, versionId }: ModelSummary): string {
  if (!saved) return fit.outdated ? 'Earlier fit: ' : 'Current fit: '
  return versionId === null ? 'Imported: ' : ''
}

const modelChoices = computed(() =>
  models.value.map((candidate) => {
    const suffix = candidate.status.verdict === 'unfinished' ? ' (unfinished)' : ''
    return { value: candidate.id, label: labelPrefix(candidate) + candidate.name + suffix }
  })
)
</script>

<template>
  <PredictView v-if="model && savedModels.value" :model="model" :choices="tab.choices">
    <SelectBox
      label="Model"
      :model-value="model.id"
      :choices="modelChoices"
      @update:model-value="pickModel"
    />
    <template #remark><AddProbabilities :model="model" @saved="pickModel" /></template>
  </PredictView>
  <EmptyState
    v-else-if="savedModels.value"
    class="grow"
    title="No model yet"
    detail="Fit one, and then come here to see what it says about new rows."
  >
    <button class="button primary" @click="library.tab = 'fit'">Go to Fit</button>
  </EmptyState>
</template>

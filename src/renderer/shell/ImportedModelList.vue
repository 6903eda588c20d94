<script setup lang="ts">
// The sidebar's models that have no dataset.
import { shallowRef } from 'vue'
import type { ModelSummary } from '#contract/models'
import { call } from '../bridge/client'
import LibraryEntry from './LibraryEntry.vue'
import { useLibrary } from '../state/library'
import { deleteModel } from '../state/saved-models'
import type { MenuItem } from '../ui/MenuButton.vue'
import NameDialog from '../ui/NameDialog.vue'

const library = useLibrary()
const renaming = shallowRef<ModelSummary | null>(null)

function actionsFor(model: ModelSummary): MenuItem[] {
  return [
    { label: 'Rename…', run: () => (renaming.value = model) },
    { label: 'Delete', run: () => deleteModel(model) }
  ]
}

async function rename(name: string): Promise<void> {
  if (renaming.value)
    await call('model.edit', { modelId: renaming.value.id, name, notes: renaming.value.notes })
}
</script>

<template>
  <template v-if="library.importedModels.length > 0">
    <h2 class="muted">Imported models</h2>
    <ul aria-label="Imported models">
      <LibraryEntry
        v-for="model in library.importedModels"
        :key="model.id"
        :name="model.name"
        :detail="`predicts ${model.fittedTarget.name}`"
        :current="model.id === library.currentModel?.id"
        :actions="actionsFor(model)"
        @choose="library.chosenModelId = model.id"
      />
    </ul>
  </template>
  <NameDialog
    v-if="renaming"
    title="Rename model"
    action="Rename"
    :initial="renaming.name"
    @submit="rename"
    @close="renaming = null"
  />
</template>

<style scoped>
h2 {
  padding: 10px 8px 4px;
  font-size: 12px;
}
</style>

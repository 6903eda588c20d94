<script setup lang="ts">
// The sidebar, which lists the datasets and the imported models.
import { ref, shallowRef } from 'vue'
import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { needsTarget } from '#core/tasks/by-task'
import { call } from '../bridge/client'
import { exportFile } from '../state/actions'
import { browseForModel } from '../state/incoming-files'
import { useLibrary } from '../state/library'
import { openManual } from '../state/manual'
import { deleteModel } from '../state/saved-models'
import type { MenuItem } from '../ui/MenuButton.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import NameDialog from '../ui/NameDialog.vue'
import { browseForUpdate } from '../update/update-dataset'
import LibraryEntry from './LibraryEntry.vue'
import SampleList from './SampleList.vue'

const library = useLibrary()
/** The state of the rename dialog, or null while it is closed. */
const renaming = shallowRef<{ title: string; name: string; submit(name: string): unknown } | null>(null)
const showingSamples = ref(false)

function datasetDetail({ rowCount, modelCount }: DatasetSummary): string {
  const rows = counted(rowCount, 'row')
  return modelCount > 0 ? `${rows} · ${counted(modelCount, 'model')}` : rows
}

function modelDetail({ fittedTarget }: ModelSummary): string {
  return needsTarget(fittedTarget) ? `predicts ${fittedTarget.name}` : 'finds unusual rows'
}

function datasetActions(dataset: DatasetSummary): MenuItem[] {
  const { id: datasetId, versionId, name } = dataset
  const submit = (name: string): unknown => call('dataset.rename', { datasetId, name })
  return [
    { label: 'Rename…', run: () => (renaming.value = { title: 'Rename dataset', name, submit }) },
    { label: 'Update from a file…', run: () => browseForUpdate(dataset) },
    { label: 'Export as CSV…', run: () => exportFile(`“${name}”`, 'export.dataset', { versionId, name }) },
    { label: 'Delete', run: () => library.remove(dataset) }
  ]
}

function modelActions(model: ModelSummary): MenuItem[] {
  const submit = (name: string): unknown =>
    call('model.edit', { modelId: model.id, name, notes: model.notes })
  return [
    { label: 'Rename…', run: () => (renaming.value = { title: 'Rename model', name: model.name, submit }) },
    { label: 'Delete', run: () => deleteModel(model) }
  ]
}
</script>

<template>
  <nav class="stack" aria-label="Datasets">
    <h1>Margin</h1>
    <button class="button" @click="library.browse()">Import data…</button>
    <div class="lists scrolls grow">
      <ul>
        <LibraryEntry
          v-for="dataset in library.datasets"
          :key="dataset.id"
          :name="dataset.name"
          :detail="datasetDetail(dataset)"
          :current="dataset.id === library.current?.id"
          :actions="datasetActions(dataset)"
          @choose="library.choose(dataset.id)"
        />
      </ul>
      <template v-if="library.importedModels.length > 0">
        <h2 class="muted small imported">Imported models</h2>
        <ul aria-label="Imported models">
          <LibraryEntry
            v-for="model in library.importedModels"
            :key="model.id"
            :name="model.name"
            :detail="modelDetail(model)"
            :current="model.id === library.currentModel?.id"
            :actions="modelActions(model)"
            @choose="library.chosenModelId = model.id"
          />
        </ul>
      </template>
    </div>
    <button class="link small" @click="browseForModel()">Import a model…</button>
    <button v-if="library.current || library.currentModel" class="link small" @click="showingSamples = true">
      Sample datasets…
    </button>
    <button class="link small" aria-haspopup="dialog" @click="openManual()">Manual</button>
    <NameDialog
      v-if="renaming"
      :title="renaming.title"
      action="Rename"
      :initial="renaming.name"
      @submit="renaming.submit"
      @close="renaming = null"
    />
    <ModalDialog
      v-if="showingSamples"
      title="Sample datasets"
      size="medium"
      dismiss="Close"
      @close="showingSamples = false"
    >
      <SampleList @chosen="showingSamples = false" />
    </ModalDialog>
  </nav>
</template>

<style scoped>
nav {
  min-height: 0;
  padding: 12px 10px;
  border-right: 1px solid var(--line);
  background: light-dark(var(--sunken), var(--canvas));
}
h1 {
  padding: 0 8px 6px;
  font-size: 16px;
}
.lists {
  margin: 0 -3px;
  padding: 3px;
}
.imported {
  padding: 10px 8px 4px;
}
</style>

<script setup lang="ts">
import { ref, shallowRef } from 'vue'
import type { DatasetSummary } from '#contract/library'
import { counted } from '#core/phrases'
import { call } from '../bridge/client'
import { useRequest } from '../bridge/use-request'
import { browseForModel } from '../state/incoming-files'
import { useLibrary } from '../state/library'
import { toast } from '../state/toasts'
import type { MenuItem } from '../ui/MenuButton.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import NameDialog from '../ui/NameDialog.vue'
import NoticeBox from '../ui/NoticeBox.vue'
import ProgressLine from '../ui/ProgressLine.vue'
import ImportedModelList from './ImportedModelList.vue'
import LibraryEntry from './LibraryEntry.vue'
import SampleList from './SampleList.vue'

const library = useLibrary()
const renaming = shallowRef<DatasetSummary | null>(null)
const showingSamples = ref(false)
const saving = useRequest('export.dataset', { onResult: (name) => name && toast(`Exported “${name}”.`) })

function actionsFor(dataset: DatasetSummary): MenuItem[] {
  return [
    { label: 'Rename…', run: () => (renaming.value = dataset) },
    { label: 'Export as CSV…', run: () => saving.run({ versionId: dataset.versionId, name: dataset.name }) },
    { label: 'Delete', run: () => library.remove(dataset) }
  ]
}

async function rename(name: string): Promise<void> {
  if (renaming.value) await call('dataset.rename', { datasetId: renaming.value.id, name })
}
</script>

<template>
  <nav aria-label="Datasets">
    <h1>Margin</h1>
    <button class="button" @click="library.browse()">Import data…</button>
    <div class="lists grow">
      <ul>
        <LibraryEntry
          v-for="dataset in library.datasets"
          :key="dataset.id"
          :name="dataset.name"
          :detail="
            counted(dataset.rowCount, 'row') +
            (dataset.modelCount ? ` · ${counted(dataset.modelCount, 'model')}` : '')
          "
          :current="dataset.id === library.current?.id"
          :actions="actionsFor(dataset)"
          @choose="library.choose(dataset.id)"
        />
      </ul>
      <ImportedModelList />
    </div>
    <button class="link small" @click="browseForModel()">Import a model…</button>
    <button v-if="library.current || library.currentModel" class="link small" @click="showingSamples = true">
      Sample datasets…
    </button>
    <NameDialog
      v-if="renaming"
      title="Rename dataset"
      action="Rename"
      :initial="renaming.name"
      @submit="rename"
      @close="renaming = null"
    />
    <ModalDialog v-if="showingSamples" title="Sample datasets" size="medium" @close="showingSamples = false">
      <SampleList @chosen="showingSamples = false" />
      <template #actions><button class="button" @click="showingSamples = false">Close</button></template>
    </ModalDialog>
    <ModalDialog
      v-if="saving.failure || (saving.slow && saving.progress)"
      title="Export as CSV"
      @close="saving.clear()"
    >
      <NoticeBox v-if="saving.failure" tone="error" :message="saving.failure.message" />
      <ProgressLine v-else :progress="saving.progress" @cancel="saving.clear()" />
      <template v-if="saving.failure" #actions
        ><button class="button" @click="saving.clear()">Close</button></template
      >
    </ModalDialog>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-direction: column;
  gap: 10px;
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
  overflow-y: auto;
}
.lists :deep(ul) {
  margin: 0;
  padding: 0;
  list-style: none;
}
</style>

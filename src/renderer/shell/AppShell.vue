<script setup lang="ts">
import { onMounted } from 'vue'
import { call, onAppEvent, onCommand } from '../bridge/client'
import ExportModelDialog from '../export/ExportModelDialog.vue'
import { exporting } from '../export/model-actions'
import ImportDialog from '../import/ImportDialog.vue'
import { undoLatestDeletion } from '../state/deletions'
import { browseForModel, unlessModel } from '../state/incoming-files'
import { useLibrary } from '../state/library'
import { toast, toastFailure } from '../state/toasts'
import { updating } from '../update/update-dataset'
import UpdateDialog from '../update/UpdateDialog.vue'
import DatasetList from './DatasetList.vue'
import DatasetWorkspace from './DatasetWorkspace.vue'
import DropTarget from './DropTarget.vue'
import ImportedModelPage from './ImportedModelPage.vue'
import StatusLine from './StatusLine.vue'
import ToastList from './ToastList.vue'
import { useKeptFocus } from './use-kept-focus'
import WelcomePage from './WelcomePage.vue'

const library = useLibrary()

onAppEvent((event) => {
  if (event.type === 'open-file') void unlessModel(event.file, library.offer)
  else if (event.type === 'library-changed') void library.refresh()
  else if (event.type === 'notice') (event.failure ? toastFailure : toast)(event.message)
  else if (event.type === 'show-tab') library.tab = event.tab
})
onCommand('import', library.browse)
onCommand('import-model', browseForModel)
onCommand('undo-delete', undoLatestDeletion)
for (const command of ['fit', 'save-model'] as const)
  onCommand(command, () => library.current || toast('Choose a dataset first.'))
useKeptFocus()

onMounted(async () => {
  await library.load()
  await call('app.ready', null)
})
</script>

<template>
  <div v-if="library.loaded" class="shell">
    <DatasetList />
    <main>
      <DatasetWorkspace v-if="library.current" :key="library.current.id" :dataset="library.current" />
      <ImportedModelPage
        v-else-if="library.currentModel"
        :key="`model ${library.currentModel.id}`"
        :model="library.currentModel"
      />
      <WelcomePage v-else />
    </main>
    <StatusLine v-if="library.current" :key="library.current.id" :dataset="library.current" />
  </div>
  <ImportDialog
    v-if="library.arriving[0]"
    :key="library.arriving[0].handle"
    :file="library.arriving[0]"
    @close="library.arriving = library.arriving.slice(1)"
  />
  <ExportModelDialog v-if="exporting" v-bind="exporting" @close="exporting = null" />
  <UpdateDialog v-if="updating" :key="updating.file.handle" v-bind="updating" @close="updating = null" />
  <DropTarget />
  <ToastList />
</template>

<style scoped>
.shell {
  display: grid;
  grid-template: minmax(0, 1fr) auto / clamp(168px, 14vw, 220px) minmax(0, 1fr);
  height: 100%;
}
main {
  display: flex;
  min-height: 0;
}
</style>

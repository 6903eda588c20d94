<script setup lang="ts">
// The root component: the sidebar, the main area, the app-wide dialogs and the handlers for menu commands.
import { computed, defineAsyncComponent, onMounted } from 'vue'
import type { ChosenFile } from '#contract/app'
import { call, onAppEvent, onCommand } from '../bridge/client'
import ExportModelDialog from '../export/ExportModelDialog.vue'
import { openExport } from '../export/model-actions'
import ImportDialog from '../import/ImportDialog.vue'
import { undoLatestDeletion } from '../state/deletions'
import { browseForModel, importModelsOrPassOn } from '../state/incoming-files'
import { useLibrary } from '../state/library'
import { GLOSSARY, manual, openManual } from '../state/manual'
import { toast, toastFailure } from '../state/toasts'
import { updating } from '../update/update-dataset'
import RereadDialog from '../import/RereadDialog.vue'
import UpdateDialog from '../update/UpdateDialog.vue'
import DatasetList from './DatasetList.vue'
import DatasetWorkspace from './DatasetWorkspace.vue'
import DropTarget from './DropTarget.vue'
import ImportedModelPage from './ImportedModelPage.vue'
import StatusLine from './StatusLine.vue'
import ToastList from './ToastList.vue'
import { useKeptFocus } from './use-kept-focus'
import WelcomePage from './WelcomePage.vue'

/** The manual is loaded when it is first opened, so that the window starts without it. */
const ManualDialog = defineAsyncComponent(() => import('../help/ManualDialog.vue'))

const library = useLibrary()

const filesToImport = computed(() => library.importQueue.at(0))

/** The files that the dialog left over each get a dialog of their own. */
function closeImport(leftOver: ChosenFile[]): void {
  library.importQueue = [...leftOver.map((file) => [file]), ...library.importQueue.slice(1)]
}

onAppEvent((event) => {
  switch (event.type) {
    case 'open-files':
      void importModelsOrPassOn(event.files, library.queueImport)
      break
    case 'library-changed':
      void library.refresh()
      break
    case 'notice':
      if (event.failure) toastFailure(event.message)
      else toast(event.message)
      break
    case 'show-tab':
      library.tab = event.tab
      break
  }
})
onCommand('import', () => library.browse())
onCommand('import-folder', () => library.browse({ folder: true }))
onCommand('import-model', browseForModel)
onCommand('undo-delete', undoLatestDeletion)
onCommand('manual', () => openManual())
onCommand('glossary', () => openManual(GLOSSARY))
// A dataset's workspace handles these two commands. Without one, the user is told why nothing happens.
for (const command of ['fit', 'save-model'] as const) {
  onCommand(command, () => {
    if (!library.current) toast('Choose a dataset first.')
  })
}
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
    v-if="filesToImport"
    :key="`${filesToImport[0].handle} ${filesToImport.length}`"
    :files="filesToImport"
    @close="closeImport"
  />
  <ExportModelDialog v-if="openExport" v-bind="openExport" @close="openExport = null" />
  <RereadDialog />
  <UpdateDialog v-if="updating" :key="updating.files[0].handle" v-bind="updating" @close="updating = null" />
  <ManualDialog v-if="manual.isOpen" />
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

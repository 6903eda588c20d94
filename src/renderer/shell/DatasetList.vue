<script setup lang="ts">
import { ref, shallowRef } from 'vue'
import type { DatasetSummary } from '#contract/library'
import { counted } from '#contract/wording'
import { call } from '../bridge/client'
import { useLibrary } from '../state/library'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import NameDialog from '../ui/NameDialog.vue'
import SampleList from './SampleList.vue'

const library = useLibrary()
const renaming = shallowRef<DatasetSummary | null>(null)
const showingSamples = ref(false)

function actionsFor(dataset: DatasetSummary): MenuItem[] {
  return [
    { label: 'Rename…', run: () => (renaming.value = dataset) },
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
    <ul class="grow">
      <li
        v-for="dataset in library.datasets"
        :key="dataset.id"
        :class="{ current: dataset.id === library.current?.id }"
      >
        <button
          class="entry"
          :aria-current="dataset.id === library.current?.id"
          :title="dataset.name"
          @click="library.chosenId = dataset.id"
        >
          <span class="name truncate">{{ dataset.name }}</span>
          <span class="small muted truncate">
            {{ counted(dataset.rowCount, 'row')
            }}{{ dataset.modelCount ? ` · ${counted(dataset.modelCount, 'model')}` : '' }}
          </span>
        </button>
        <MenuButton class="more" :aria-label="`Actions for ${dataset.name}`" :items="actionsFor(dataset)"
          >⋯</MenuButton
        >
      </li>
    </ul>
    <button v-if="library.current" class="link small" @click="showingSamples = true">Sample datasets…</button>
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
ul {
  margin: 0 -3px;
  padding: 3px;
  overflow-y: auto;
  list-style: none;
}
li {
  position: relative;
  margin-bottom: 2px;
  border-radius: var(--radius);
}
li:hover {
  background: var(--line);
}
li.current {
  background: light-dark(var(--surface), var(--sunken));
}
.entry {
  display: grid;
  width: 100%;
  padding: 6px 8px;
  border: 0;
  border-radius: inherit;
  background: none;
  text-align: left;
  cursor: pointer;
}
.name {
  padding-right: 20px;
}
li :deep(.more) {
  position: absolute;
  top: 3px;
  right: 3px;
  width: 24px;
  height: 24px;
  padding: 0;
  border: 0;
  background: none;
  opacity: 0;
}
li:is(:hover, :focus-within, .current) :deep(.more) {
  opacity: 1;
}
</style>

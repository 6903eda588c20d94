<script setup lang="ts">
// The panel beside the table, which shows what the table is made from: its files, its steps, and the model's
// transforms.
import type { DatasetDescription } from '#contract/library'
import { exportFile } from '../state/actions'
import { useDataset } from '../state/dataset'
import FileList from './FileList.vue'
import StepList from './StepList.vue'
import TransformList from './TransformList.vue'

const props = defineProps<{ description: DatasetDescription }>()
defineEmits<{ edit: [index: number] }>()

const dataset = useDataset()

function save(): void {
  void exportFile('the steps', 'steps.export', {
    versionId: props.description.versionId,
    name: dataset.value.name
  })
}
</script>

<template>
  <aside class="card stack scrolls flex-none" aria-label="Files and steps">
    <div class="stack gap-0 flex-none">
      <FileList v-for="(_, table) in description.tables" :key="table" :description :table />
    </div>
    <StepList
      v-if="description.steps.length > 0"
      class="flex-none"
      :description
      @edit="$emit('edit', $event)"
    />
    <p v-else class="small muted">Steps that you add are listed here, and run again on next month’s files.</p>
    <TransformList />
    <div v-if="description.steps.length > 0" class="row flex-none">
      <button class="link small" @click="save">Save the steps for the command line…</button>
    </div>
  </aside>
</template>

<style scoped>
aside {
  width: clamp(250px, 22vw, 340px);
  padding: 8px 10px 10px 12px;
}
</style>

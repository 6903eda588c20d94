<script setup lang="ts">
// Lists the files of one of a dataset's tables.
import { computed } from 'vue'
import type { DatasetDescription } from '#contract/library'
import type { StepEdit } from '#contract/steps'
import { sumOf } from '#core/numeric/statistics'
import { counted, formatCount, quoted, unusedName } from '#core/phrases'
import { FILE_COLUMN_NAME } from '#core/steps/assemble'
import { useDataset } from '../state/dataset'
import FoldOut from '../ui/FoldOut.vue'
import NameText from '../ui/NameText.vue'
import { editSteps } from './edit-steps'

const props = defineProps<{ description: DatasetDescription; table: number }>()

const dataset = useDataset()
const stacked = computed(() => props.description.tables[props.table])
const title = computed(() =>
  props.table === 0 ? counted(stacked.value.files.length, 'file') : stacked.value.name
)
const rowCount = computed(() => sumOf(stacked.value.files.map((file) => file.rowCount)))

function change(edit: StepEdit, what: string, isAdding = false): Promise<void> {
  const [doing, done] = isAdding ? ['Adding', 'Added'] : ['Removing', 'Removed']
  return editSteps(dataset.value, {
    versionId: props.description.versionId,
    edit,
    doing: `${doing} ${what}`,
    done: `${done} ${what}`
  })
}

function toggleFileColumn(): void {
  const isAdding = stacked.value.fileColumn === null
  const column = isAdding
    ? unusedName(
        FILE_COLUMN_NAME,
        props.description.columns.map(({ name }) => name)
      )
    : null
  void change({ type: 'name-files', table: props.table, column }, 'the column of file names', isAdding)
}
</script>

<template>
  <FoldOut :title :summary="counted(rowCount, 'row')">
    <ul class="stack gap-4 small" :aria-label="`Files of ${stacked.name}`">
      <li v-for="(file, index) in stacked.files" :key="index" class="row gap-6">
        <NameText class="grow" :name="file.name" />
        <span class="muted figures">{{ formatCount(file.rowCount) }}</span>
        <button
          v-if="stacked.files.length > 1"
          class="remove muted flex-none"
          :aria-label="`Remove the file ${file.name}`"
          @click="change({ type: 'remove-file', table, file: index }, quoted(file.name))"
        >
          ×
        </button>
      </li>
    </ul>
    <label v-if="table === 0 && (stacked.files.length > 1 || stacked.fileColumn)" class="check small">
      <input type="checkbox" :checked="stacked.fileColumn !== null" @click.prevent="toggleFileColumn" />Name
      each row’s file in a column
    </label>
  </FoldOut>
</template>

<style scoped>
.remove {
  width: 24px;
  height: 24px;
}
</style>

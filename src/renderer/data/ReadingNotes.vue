<script setup lang="ts">
// Lists what the import assumed, skipped or merged, with buttons to read the files differently.
import { computed, ref } from 'vue'
import type { DatasetDescription, FileDescription } from '#contract/library'
import { counted, listed, quoted } from '#core/phrases'
import type { ReadOptions } from '#core/table/read-options'
import ReadingWarnings from '../import/ReadingWarnings.vue'
import { useDataset } from '../state/dataset'
import { undoLastChange } from '../steps/edit-steps'
import { browseForUpdate } from '../update/update-dataset'
import type { RereadFiles } from './use-reread'

const props = defineProps<{ description: DatasetDescription }>()
defineEmits<{ remedy: [change: Partial<ReadOptions>, files: RereadFiles]; reset: [] }>()

/** With more notes than this, the list is initially collapsed. */
const MAX_NOTES_OPEN = 2
const MAX_FILES_NAMED = 2

const dataset = useDataset()
const warnings = computed(() =>
  props.description.tables.flatMap(({ name, files, warnings: own }, table) =>
    own.map((warning) => {
      const namesItsFile = table === 0 || files.length > 1
      return {
        ...warning,
        table,
        message: namesItsFile ? warning.message : `${quoted(name)}: ${warning.message}`
      }
    })
  )
)
const open = ref(warnings.value.length <= MAX_NOTES_OPEN)
const files = computed(() => props.description.tables[0].files)
/**
 * True if the user changed how the files are read. The sheet and the renames do not count, since they only identify
 * the table. Every file must have an option, because Margin itself sets options on some files of a stack.
 */
const hasUserChoices = computed(() => {
  const hasChoices = ({ joined, options }: FileDescription): boolean =>
    !joined && Object.keys(options).some((key) => key !== 'sheet' && key !== 'renames')
  return files.value.every(hasChoices)
})
const origin = computed(() => {
  const names = files.value.flatMap(({ joined, name }) => joined?.fileNames ?? [name]).toReversed()
  const list = listed(names.slice(0, MAX_FILES_NAMED), names.length)
  const sentence = files.value.some(({ subset }) => subset) ? `Some rows of ${list}` : `Read from ${list}`
  return hasUserChoices.value ? `${sentence}, with your choices` : sentence
})
</script>

<template>
  <section class="stack flex-none gap-6 small" aria-label="How the file was read">
    <div class="row gap-12">
      <span class="muted truncate">{{ origin }}</span>
      <button class="link" @click="browseForUpdate(dataset)">Update from a file…</button>
      <button v-if="hasUserChoices" class="link" @click="$emit('reset')">Read it as detected</button>
      <button v-if="warnings.length > 0" class="link" :aria-expanded="open" @click="open = !open">
        {{ open ? 'Hide' : 'Show' }} {{ counted(warnings.length, 'note') }} on the reading
      </button>
      <button
        v-if="description.lastChange"
        class="link push truncate"
        @click="undoLastChange(dataset, description.lastChange)"
      >
        Undo {{ description.lastChange }}
      </button>
    </div>
    <ReadingWarnings
      v-if="open"
      class="list"
      :warnings
      @remedy="
        (change, index) =>
          $emit('remedy', change, { table: warnings[index].table, files: warnings[index].files })
      "
    />
  </section>
</template>

<style scoped>
.list {
  max-height: 24vh;
}
</style>

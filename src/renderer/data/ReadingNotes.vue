<script setup lang="ts">
// Lists what the import assumed, skipped or merged, with buttons to read the file differently.
import { computed, ref } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { counted, listed } from '#core/phrases'
import type { ReadOptions } from '#core/table/read-options'
import ReadingWarnings from '../import/ReadingWarnings.vue'
import { useDataset } from '../state/dataset'
import { revertTo } from '../update/fit-again'
import { beforeUpdates, browseForUpdate } from '../update/update-dataset'

const props = defineProps<{ description: DatasetDescription }>()
defineEmits<{ remedy: [change: Partial<ReadOptions>]; reset: [] }>()

/** With more notes than this, the list is initially collapsed. */
const MAX_NOTES_OPEN = 2
const MAX_FILES_NAMED = 3

const open = ref(props.description.warnings.length <= MAX_NOTES_OPEN)
/**
 * Whether there are options to reset. The sheet and renames define the dataset, and a joined dataset's options are
 * generated.
 */
const hasUserChoices = computed(() => {
  const { joined, options } = props.description
  return !joined && Object.keys(options).some((key) => key !== 'sheet' && key !== 'renames')
})
const origin = computed(() => {
  const { joined, fileName, subset } = props.description
  const fileNames = joined?.fileNames.toReversed() ?? [fileName]
  const files = listed(fileNames.slice(0, MAX_FILES_NAMED), fileNames.length)
  const sentence = subset ? `Some rows of ${files}` : `Read from ${files}`
  return hasUserChoices.value ? `${sentence}, with your choices` : sentence
})
const dataset = useDataset()
const beforeUpdate = computed(() => beforeUpdates.get(props.description.versionId))
</script>

<template>
  <section class="stack flex-none gap-6 small" aria-label="How the file was read">
    <div class="row gap-12">
      <span class="muted truncate">{{ origin }}</span>
      <button class="link" @click="browseForUpdate(dataset)">Update from a file…</button>
      <button v-if="beforeUpdate" class="link" @click="revertTo(beforeUpdate)">Undo the update</button>
      <button v-if="hasUserChoices" class="link" @click="$emit('reset')">Read it as detected</button>
      <button v-if="description.warnings.length > 0" class="link" :aria-expanded="open" @click="open = !open">
        {{ open ? 'Hide' : 'Show' }} {{ counted(description.warnings.length, 'note') }} on the reading
      </button>
    </div>
    <ReadingWarnings
      v-if="open"
      class="list"
      :warnings="description.warnings"
      @remedy="$emit('remedy', $event)"
    />
  </section>
</template>

<style scoped>
.list {
  max-height: 24vh;
}
</style>

<script setup lang="ts">
// What the import assumed, skipped or merged, each with the other reading.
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

const open = ref(props.description.warnings.length <= 2)
const chosen = computed(
  () =>
    !props.description.joined &&
    Object.keys(props.description.options).some((key) => key !== 'sheet' && key !== 'renames')
)
const files = computed(() => {
  const { joined, fileName } = props.description
  return joined ? listed(joined.fileNames.toReversed().slice(0, 3), joined.fileNames.length) : fileName
})
const dataset = useDataset()
const beforeUpdate = computed(() => beforeUpdates.get(props.description.versionId))
</script>

<template>
  <section class="stack flex-none gap-6 small" aria-label="How the file was read">
    <div class="row gap-12">
      <span class="muted truncate"
        >{{ description.subset ? 'Some rows of' : 'Read from' }} {{ files
        }}{{ chosen ? ', with your choices' : '' }}</span
      >
      <button class="link" @click="browseForUpdate(dataset)">Update from a file…</button>
      <button v-if="beforeUpdate" class="link" @click="revertTo(beforeUpdate)">Undo the update</button>
      <button v-if="chosen" class="link" @click="$emit('reset')">Read it as detected</button>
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

<script setup lang="ts">
// The import options (sheet, separator and so on) for a file that is scored without being imported.
import { computed } from 'vue'
import type { ReadOptions } from '#core/table/read-options'
import type { ChosenFile } from '#contract/app'
import { useQuery } from '../bridge/use-request'
import ReadChoices from '../import/ReadChoices.vue'
import FoldOut from '../ui/FoldOut.vue'

const props = defineProps<{ file: ChosenFile; options: ReadOptions }>()
defineEmits<{ change: [change: Partial<ReadOptions>] }>()

const preview = useQuery('import.preview', () => ({
  parts: [{ file: props.file.handle }],
  options: props.options
}))
const summary = computed(() => {
  const hasChoices = Object.keys(props.options).length > 0
  return preview.value?.detected.sheet ?? (hasChoices ? 'as you chose' : 'as detected')
})
</script>

<template>
  <FoldOut title="Reading" :summary="summary">
    <ReadChoices :options="options" :preview="preview.value" @change="$emit('change', $event)" />
  </FoldOut>
</template>

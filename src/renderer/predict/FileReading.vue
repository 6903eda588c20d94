<script setup lang="ts">
// The importer's own choices, for a file that is only scored.
import type { ReadOptions } from '#core/table/read-options'
import type { ChosenFile } from '#contract/app'
import { useQuery } from '../bridge/use-request'
import ReadChoices from '../import/ReadChoices.vue'
import FoldOut from '../ui/FoldOut.vue'

const props = defineProps<{ file: ChosenFile; options: ReadOptions }>()
defineEmits<{ change: [change: Partial<ReadOptions>] }>()

const preview = useQuery('import.preview', () => ({ file: props.file.handle, options: props.options }))
</script>

<template>
  <FoldOut
    title="Reading"
    :summary="
      preview.value?.detected.sheet ?? (Object.keys(options).length > 0 ? 'as you chose' : 'as detected')
    "
  >
    <ReadChoices :options="options" :preview="preview.value" @change="$emit('change', $event)" />
  </FoldOut>
</template>

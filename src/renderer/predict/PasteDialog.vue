<script setup lang="ts">
import { computed, ref } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { ModelSummary } from '#contract/models'
import { call } from '../bridge/client'
import LabelledField from '../ui/LabelledField.vue'
import ModalDialog from '../ui/ModalDialog.vue'

const props = defineProps<{ model: ModelSummary }>()
const emit = defineEmits<{ pasted: [file: ChosenFile]; close: [] }>()

const MAX_EXAMPLE_COLUMNS = 8

const text = ref('')
const exampleHeader = computed(() =>
  props.model.features
    .slice(0, MAX_EXAMPLE_COLUMNS)
    .map(({ name }) => name)
    .join('\t')
)

async function submit(): Promise<void> {
  emit('pasted', await call('app.acceptPaste', { text: text.value }))
  emit('close')
}
</script>

<template>
  <ModalDialog title="Paste rows" size="medium" dismiss="Cancel" @close="$emit('close')">
    <LabelledField
      label="Cells from a spreadsheet, or lines of a CSV, with the columns’ names in the first line"
    >
      <textarea v-model="text" class="input" rows="12" wrap="off" autofocus :placeholder="exampleHeader" />
    </LabelledField>
    <template #actions>
      <button class="button primary" :disabled="!text.trim()" @click="submit">Score</button>
    </template>
  </ModalDialog>
</template>

<script setup lang="ts">
import { ref } from 'vue'
import type { ChosenFile } from '#contract/app'
import { useRequest } from '../bridge/use-request'
import { useLibrary } from '../state/library'
import LabelledField from '../ui/LabelledField.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import RequestFrame from '../ui/RequestFrame.vue'

const props = defineProps<{ file: ChosenFile }>()
const emit = defineEmits<{ close: [] }>()

const library = useLibrary()
const name = ref(props.file.name.replace(/(\.\w{1,4})?(\.gz)?$/i, ''))
const importing = useRequest('dataset.import', {
  onResult: ({ id }) => void library.open(id).then(() => emit('close'))
})
</script>

<template>
  <ModalDialog :title="`Import ${file.name}`" @close="$emit('close')">
    <RequestFrame :request="importing">
      <LabelledField label="Name"><input v-model="name" class="input" /></LabelledField>
    </RequestFrame>
    <template #actions>
      <button class="button" @click="$emit('close')">Cancel</button>
      <button
        class="button primary"
        :disabled="importing.busy"
        @click="importing.run({ file: file.handle, name, options: {} })"
      >
        Import
      </button>
    </template>
  </ModalDialog>
</template>

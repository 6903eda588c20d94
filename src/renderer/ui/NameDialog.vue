<script setup lang="ts">
// A dialog that asks for a name. The slot takes additional fields.
import { ref, useId } from 'vue'
import LabelledField from './LabelledField.vue'
import ModalDialog from './ModalDialog.vue'

const props = defineProps<{ title: string; action: string; initial: string }>()
const emit = defineEmits<{ submit: [name: string]; close: [] }>()

const name = ref(props.initial)
const formId = useId()

function selectText({ target }: FocusEvent): void {
  if (target instanceof HTMLInputElement) target.select()
}

function submit(): void {
  emit('submit', name.value.trim())
  emit('close')
}
</script>

<template>
  <ModalDialog :title="title" dismiss="Cancel" @close="$emit('close')">
    <form :id="formId" class="stack" @submit.prevent="submit">
      <LabelledField label="Name">
        <input v-model="name" class="input" maxlength="200" autofocus @focus="selectText" />
      </LabelledField>
      <slot />
    </form>
    <template #actions>
      <button class="button primary" :form="formId" :disabled="!name.trim()">{{ action }}</button>
    </template>
  </ModalDialog>
</template>

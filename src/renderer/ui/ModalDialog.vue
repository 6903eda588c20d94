<script setup lang="ts">
// The dialog is open for as long as it is mounted. The native element traps and restores the focus.
import { onBeforeUnmount, onDeactivated, onMounted, useId, useTemplateRef } from 'vue'
import HelpLink from './HelpLink.vue'

withDefaults(
  defineProps<{
    title: string
    size?: 'small' | 'medium' | 'large'
    /** If set, the dialog gets a first button with this label, which closes it. */
    dismiss?: string
    /** The page of the manual that explains the dialog. */
    help?: string
  }>(),
  { size: 'small' }
)
const emit = defineEmits<{ close: [] }>()

const dialog = useTemplateRef('dialog')
const titleId = useId()
onMounted(() => dialog.value?.showModal())
// The app's menu can switch tabs while a dialog is open. Close the dialog, because it would be neither modal nor
// centred when the tab is shown again.
onDeactivated(() => emit('close'))
onBeforeUnmount(() => dialog.value?.close())
</script>

<template>
  <dialog
    ref="dialog"
    class="floating"
    :class="size"
    :aria-labelledby="titleId"
    @cancel.prevent="emit('close')"
  >
    <h2 :id="titleId" class="truncate flex-none">{{ title }}</h2>
    <div class="stack body scrolls"><slot /></div>
    <div class="row actions">
      <HelpLink v-if="help" class="help" :page="help" topic="this dialog" />
      <button v-if="dismiss" class="button" @click="emit('close')">{{ dismiss }}</button>
      <slot name="actions" />
    </div>
  </dialog>
</template>

<style scoped>
dialog {
  max-width: calc(100vw - 48px);
  max-height: calc(100vh - 48px);
  padding: 16px 18px;
  border-radius: 10px;
}
dialog[open] {
  display: flex;
  flex-direction: column;
  gap: 12px;
}
dialog::backdrop {
  background: #0b0e1373;
}
dialog.small {
  width: 440px;
  font-size: inherit;
}
.medium {
  width: 760px;
}
.large {
  width: 1180px;
  height: 780px;
}
.body {
  flex: 1 1 auto;
  min-height: 0;
  margin: -3px;
  padding: 3px;
}
.help {
  margin-right: auto;
}
.actions {
  justify-content: flex-end;
}
</style>

<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import { dismiss, toasts, undo } from '../state/toasts'

// Shown again for each toast, which lifts the list above any dialog that has opened since.
const list = useTemplateRef('list')
watch([list, () => toasts.at(-1)], () => {
  list.value?.hidePopover()
  list.value?.showPopover()
})
</script>

<template>
  <section ref="list" popover="manual" aria-label="Messages" aria-live="polite">
    <div
      v-for="entry in toasts"
      :key="entry.id"
      class="toast floating row"
      :class="{ error: entry.error }"
      :role="entry.error ? 'alert' : undefined"
    >
      <p class="grow breaks">{{ entry.message }}</p>
      <button v-if="entry.undo" class="button small" @click="undo(entry)">Undo</button>
      <button class="link" aria-label="Dismiss" @click="dismiss(entry)">✕</button>
    </div>
  </section>
</template>

<style scoped>
section {
  inset: auto 16px 36px auto;
  padding: 0;
  overflow: visible;
  border: 0;
  background: none;
}
.toast {
  width: 380px;
  margin-top: 8px;
  padding: 9px 12px;
  border-radius: 8px;
  border-color: var(--line-strong);
}
.error {
  border-color: var(--bad);
  background: var(--bad-soft);
}
.link {
  width: 24px;
  height: 24px;
  color: var(--muted);
}
</style>

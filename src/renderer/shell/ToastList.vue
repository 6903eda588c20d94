<script setup lang="ts">
// Shows the toasts, and the progress of slow actions.
import { computed, useTemplateRef, watch } from 'vue'
import { actions } from '../state/actions'
import { dismiss, type Toast, type ToastButton, toasts } from '../state/toasts'
import ProgressLine from '../ui/ProgressLine.vue'

const list = useTemplateRef('list')
const slowActions = computed(() => actions.filter(({ slow }) => slow))
// Showing the popover again for each new entry lifts it above any dialog that has opened since.
watch([list, () => toasts.at(-1), () => slowActions.value.at(-1)], () => {
  list.value?.hidePopover()
  list.value?.showPopover()
})

function press(entry: Toast, { run }: ToastButton): unknown {
  dismiss(entry)
  return run()
}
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
      <button
        v-for="button in entry.buttons"
        :key="button.label"
        class="button small"
        @click="press(entry, button)"
      >
        {{ button.label }}
      </button>
      <button class="link" aria-label="Dismiss" @click="dismiss(entry)">✕</button>
    </div>
    <div
      v-for="action in slowActions"
      :key="action.id"
      class="toast floating stack gap-4"
      role="group"
      :aria-label="action.title"
    >
      <p class="breaks">{{ action.title }}…</p>
      <ProgressLine aria-live="off" :request="action" />
    </div>
  </section>
</template>

<style scoped>
section {
  /* A toast of one line lies over the status bar, where it covers no control. */
  inset: auto 6px 1px auto;
  padding: 0;
  overflow: visible;
  border: 0;
  background: none;
}
.toast {
  width: fit-content;
  min-width: 380px;
  max-width: min(760px, 60vw);
  margin: 6px 0 0 auto;
  padding: 4px 6px 4px 12px;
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

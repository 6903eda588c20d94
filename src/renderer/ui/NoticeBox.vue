<script setup lang="ts" generic="Change">
// A warning or an error, with its remedies as buttons. The slot takes further buttons.
import type { Remedy } from '#core/errors'

withDefaults(
  defineProps<{ message: string; tone?: 'info' | 'warning' | 'error'; remedies?: Remedy<Change>[] }>(),
  { tone: 'warning', remedies: () => [] }
)
defineEmits<{ remedy: [change: Change] }>()
</script>

<template>
  <div class="notice flex-none row wrap" :class="tone" :role="tone === 'error' ? 'alert' : 'note'">
    <p class="breaks">{{ message }}</p>
    <button
      v-for="remedy in remedies"
      :key="remedy.label"
      class="button small truncate"
      @click="$emit('remedy', remedy.change)"
    >
      {{ remedy.label }}
    </button>
    <slot />
  </div>
</template>

<style scoped>
.notice {
  gap: 4px 8px;
  padding: 6px 10px;
  border-left: 3px solid var(--accent);
  border-radius: 4px;
  background: var(--accent-soft);
}
.warning {
  border-color: var(--warn);
  background: var(--warn-soft);
}
.error {
  border-color: var(--bad);
  background: var(--bad-soft);
}
p {
  flex: 1 1 260px;
  user-select: text;
}
.button {
  max-width: 100%;
}
</style>

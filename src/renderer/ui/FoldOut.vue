<script setup lang="ts">
// A section that starts folded, such as for rare settings. `summary` shows beside its title, also while it is folded.
defineProps<{ title: string; summary?: string }>()
</script>

<template>
  <details>
    <summary class="row gap-6 small">
      <strong class="flex-none">{{ title }}</strong>
      <span class="muted push truncate" :title="summary">{{ summary }}</span>
    </summary>
    <div class="stack gap-8"><slot /></div>
  </details>
</template>

<style scoped>
summary {
  min-height: 24px;
  list-style: none;
  cursor: pointer;
}
summary::before {
  content: '';
  flex: none;
  width: 6px;
  height: 6px;
  border: solid currentColor;
  border-width: 1.5px 1.5px 0 0;
  rotate: 45deg;
  transition: rotate 0.1s;
}
details[open] > summary::before {
  rotate: 135deg;
}
.stack {
  padding: 6px 0 4px 12px;
}
</style>

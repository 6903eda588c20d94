<script setup lang="ts">
// A label around one control: above it, or with `inline` to its left.
defineProps<{ label: string; inline?: boolean }>()
</script>

<template>
  <label class="field" :class="{ inline }">
    <span class="name">{{ label }}</span>
    <slot />
  </label>
</template>

<style scoped>
.field {
  display: flex;
  flex-direction: column;
  gap: 4px;
  min-width: 0;
}
.name {
  color: var(--muted);
  font-size: 12px;
}
.inline {
  flex-direction: row;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
}
</style>

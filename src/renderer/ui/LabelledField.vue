<script setup lang="ts">
// A label around one control: above it, or with `inline` to its left.
defineProps<{ label: string; inline?: boolean }>()
</script>

<template>
  <label class="stack gap-4" :class="{ inline }">
    <span class="small muted">{{ label }}</span>
    <slot />
  </label>
</template>

<style scoped>
.inline {
  flex-direction: row;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
}
</style>

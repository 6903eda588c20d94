<script setup lang="ts">
// One headline number, with the context that it needs.
defineProps<{ label: string; value: string; context?: string }>()
</script>

<template>
  <div role="group" :aria-label="label">
    <div class="small muted">{{ label }}</div>
    <div class="value figures">{{ value }}</div>
    <div class="small muted">
      <slot>{{ context }}</slot>
    </div>
  </div>
</template>

<style scoped>
.value {
  font-size: 22px;
  font-weight: 600;
  line-height: 1.2;
}
</style>

<script setup lang="ts">
defineProps<{ text: string; editable?: boolean }>()
defineEmits<{ edit: []; remove: [] }>()
</script>

<template>
  <span class="chip gap-0 row small">
    <button v-if="editable" class="truncate" :title="`Change: ${text}`" @click="$emit('edit')">
      {{ text }}
    </button>
    <span v-else class="truncate" :title="text">{{ text }}</span>
    <button class="remove flex-none" :aria-label="`Remove: ${text}`" @click="$emit('remove')">×</button>
  </span>
</template>

<style scoped>
.chip {
  max-width: 420px;
  padding-right: 0;
}
button:hover {
  color: var(--accent);
}
.remove {
  width: 26px;
  height: 26px;
  font-size: 15px;
}
</style>

<script setup lang="ts">
defineProps<{ label: string; placeholder?: string }>()
const text = defineModel<string>({ required: true })
</script>

<template>
  <input
    v-model="text"
    class="input"
    type="search"
    maxlength="1000"
    :aria-label="label"
    :placeholder="placeholder ?? label"
  />
</template>

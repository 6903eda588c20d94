<script setup lang="ts">
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'

defineProps<{ name: string; detail: string; current: boolean; actions: MenuItem[] }>()
defineEmits<{ choose: [] }>()
</script>

<template>
  <li :class="{ current }">
    <button class="entry" :aria-current="current" :title="name" @click="$emit('choose')">
      <span class="name truncate">{{ name }}</span>
      <span class="small muted truncate">{{ detail }}</span>
    </button>
    <MenuButton class="more" :aria-label="`Actions for ${name}`" :items="actions">⋯</MenuButton>
  </li>
</template>

<style scoped>
li {
  position: relative;
  margin-bottom: 2px;
  border-radius: var(--radius);
}
li:hover {
  background: var(--line);
}
li.current {
  background: light-dark(var(--surface), var(--sunken));
}
.entry {
  display: grid;
  width: 100%;
  padding: 6px 8px;
  border-radius: inherit;
  text-align: left;
}
.name {
  padding-right: 20px;
}
li :deep(.more) {
  position: absolute;
  top: 3px;
  right: 3px;
  width: 24px;
  height: 24px;
  padding: 0;
  border: 0;
  background: none;
  opacity: 0;
}
li:is(:hover, :focus-within, .current) :deep(.more) {
  opacity: 1;
}
</style>

<script setup lang="ts">
// A user's name on one line. Where room is short its middle goes, since long names often differ only at their ends.
import { computed } from 'vue'

const SHORTEST_PARTED = 14
const TAIL = 11

const props = defineProps<{ name: string }>()
/** Right-to-left text would be drawn with its parts swapped. */
const parts = computed(() => {
  const characters = [...props.name]
  if (characters.length < SHORTEST_PARTED || /[\u0590-\u08ff\n]/.test(props.name)) return [props.name]
  const cut = Math.max(characters.length - TAIL, Math.ceil(characters.length / 2))
  return [characters.slice(0, cut).join(''), characters.slice(cut).join('')]
})
</script>

<template>
  <span class="name-text truncate" :title="name">
    <template v-if="parts.length === 1">{{ name }}</template>
    <span v-else class="parts" role="img" :aria-label="name"
      ><span class="truncate">{{ parts[0] }}</span
      ><span class="flex-none">{{ parts[1] }}</span></span
    >
  </span>
</template>

<style scoped>
.name-text {
  display: block;
}
.parts {
  display: inline-flex;
  max-inline-size: 100%;
  vertical-align: top;
}
.parts > span {
  white-space: pre;
}
</style>

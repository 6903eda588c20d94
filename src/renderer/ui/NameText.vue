<script setup lang="ts">
// A name from the user's data, on one line. A name that does not fit is shortened in the middle, because long names
// often differ only at their ends.
import { computed } from 'vue'

const MIN_LENGTH_TO_SPLIT = 14
const MAX_TAIL_LENGTH = 11
/** Matches names that must not be split. Right-to-left text would be drawn with its two parts swapped. */
const RIGHT_TO_LEFT_OR_NEWLINE = /[\u0590-\u08ff\n]/

const props = defineProps<{ name: string }>()

/** The name as a head that may be shortened and a tail that is always shown, or else in one piece. */
const parts = computed(() => {
  const characters = [...props.name]
  if (characters.length < MIN_LENGTH_TO_SPLIT || RIGHT_TO_LEFT_OR_NEWLINE.test(props.name))
    return [props.name]
  const tailStart = Math.max(characters.length - MAX_TAIL_LENGTH, Math.ceil(characters.length / 2))
  return [characters.slice(0, tailStart).join(''), characters.slice(tailStart).join('')]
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

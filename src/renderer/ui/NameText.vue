<script setup lang="ts">
// A name from the user's data, on one line. If it does not fit, it first loses the end and the start that it shares
// with its neighbours (see names.ts). It loses its middle next, because long names often differ only at their ends.
import { computed } from 'vue'
import { useNameSplitter } from './names'

const MIN_LENGTH_TO_SPLIT = 14
/** A part of no more characters than this would be no narrower with an ellipsis. */
const MAX_UNCUT_LENGTH = 5
/** Matches the tail of a name: its last word, or its last letters if that word is long. */
const TAIL = /[^\p{L}\p{N}][\p{L}\p{N}]{1,9}[^\p{L}\p{N}]?$|.{5}$/u
/** Matches names that must not be split. Right-to-left text would be drawn with its parts swapped. */
const RIGHT_TO_LEFT_OR_NEWLINE = /[\u0590-\u08ff\n]/

const props = defineProps<{ name: string }>()
const splitName = useNameSplitter()

/** Each part has the class that says when it shrinks. The list is empty for a name that stays in one piece. */
const parts = computed(() => {
  const { name } = props
  if (name.length < MIN_LENGTH_TO_SPLIT || RIGHT_TO_LEFT_OR_NEWLINE.test(name)) return []
  const { prefix, own, suffix } = splitName(name) ?? { prefix: '', own: name, suffix: '' }
  const tailStart = Math.max(0, own.search(TAIL))
  const texts = { prefix, middle: own.slice(0, tailStart), tail: own.slice(tailStart), suffix }
  return Object.entries(texts)
    .filter(([, text]) => text !== '')
    .map(([role, text]) => {
      const isFixed = role === 'tail' || text.length <= MAX_UNCUT_LENGTH
      return { text, class: isFixed ? 'flex-none' : `truncate ${role}` }
    })
})
</script>

<template>
  <span class="name-text truncate" :title="name">
    <template v-if="parts.length === 0">{{ name }}</template>
    <span v-else class="parts" role="img" :aria-label="name"
      ><span v-for="(part, index) in parts" :key="index" :class="part.class">{{ part.text }}</span></span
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
/*
 * A part that shrinks keeps room for a letter and the ellipsis. Without it, the parts would read as another word. The
 * factors are so far apart that a part does not shrink even by a fraction of a pixel while an earlier one still can.
 */
.parts > .suffix {
  flex-shrink: 100000000;
  min-inline-size: 1.2em;
}
.parts > .prefix {
  flex-shrink: 10000;
  min-inline-size: 1.9em;
}
.parts > .middle {
  min-inline-size: 1.9em;
}
</style>

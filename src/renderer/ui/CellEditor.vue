<script setup lang="ts">
// The box in which a table's cell is typed. Enter or a click elsewhere keeps the text, and Escape drops it.
import { onMounted, ref, useTemplateRef } from 'vue'

const props = defineProps<{ label: string; start: string; isSelected: boolean }>()
/** `finish` gets null if the text is dropped. `leave` asks the table to take the focus back. */
const emit = defineEmits<{ finish: [text: string | null]; leave: [] }>()

const text = ref(props.start)
const box = useTemplateRef('box')
onMounted(() => {
  box.value?.focus({ preventScroll: true })
  if (props.isSelected) box.value?.select()
})

function leave(result: string | null): void {
  emit('finish', result)
  emit('leave')
}

/** An `<input>` strips line breaks. If the text differs only by that, the original is kept. */
const result = (): string => (text.value === props.start.replace(/[\r\n]/g, '') ? props.start : text.value)
</script>

<template>
  <input
    ref="box"
    v-model="text"
    class="input"
    spellcheck="false"
    :aria-label="label"
    @click.stop
    @keydown.enter.prevent="leave(result())"
    @keydown.esc.prevent="leave(null)"
    @blur="emit('finish', result())"
  />
</template>

<style scoped>
.input {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  border-radius: 0;
  outline-offset: -2px;
  text-align: inherit;
}
</style>

<script setup lang="ts">
// The text box for a formula. It completes names, and underlines an error.
import { computed, nextTick, ref, useId, useTemplateRef, watch } from 'vue'
import { type Completion, completionsAt } from './completions'
import type { FormulaProps } from './formula-props'

const props = defineProps<FormulaProps>()
const emit = defineEmits<{ submit: [] }>()
const text = defineModel<string>({ required: true })

const box = useTemplateRef('box')
const listId = useId()
/** The caret is null while nothing is being typed, which hides the completions. */
const caret = ref<number | null>(null)
const activeIndex = ref(0)
const completions = computed(() =>
  caret.value === null ? [] : completionsAt(text.value, caret.value, props.columns)
)
watch(completions, () => {
  activeIndex.value = 0
})

async function applyEdit(edit: Pick<Completion, 'text' | 'caret'>): Promise<void> {
  text.value = edit.text
  caret.value = null
  await nextTick()
  box.value?.focus()
  box.value?.setSelectionRange(edit.caret, edit.caret)
}

function insert(inserted: string): Promise<void> {
  const { selectionStart = 0, selectionEnd = 0 } = box.value ?? {}
  const start = text.value.slice(0, selectionStart) + inserted
  return applyEdit({ text: start + text.value.slice(selectionEnd), caret: start.length })
}
defineExpose({ insert })

/** Handles a key for the open list of completions. Returns true if the key was used. */
function handleCompletionKey(key: string): boolean {
  const count = completions.value.length
  if (count === 0) return false
  if (key === 'ArrowDown') activeIndex.value = (activeIndex.value + 1) % count
  else if (key === 'ArrowUp') activeIndex.value = (activeIndex.value + count - 1) % count
  else if (key === 'Enter' || key === 'Tab') void applyEdit(completions.value[activeIndex.value])
  else if (key === 'Escape') caret.value = null
  else return false
  return true
}

function onKey(event: KeyboardEvent): void {
  const { key, shiftKey, isComposing } = event
  if (isComposing || shiftKey) return
  const wasHandled = handleCompletionKey(key)
  if (wasHandled) {
    event.preventDefault()
  } else if (key === 'Enter') {
    emit('submit')
    event.preventDefault()
  } else if (/^(Arrow|Home|End)/.test(key)) {
    caret.value = null
  }
}
</script>

<template>
  <div class="box">
    <!-- An invisible copy of the text lies behind the box. It carries the underline, and sets the height. -->
    <div class="input behind" aria-hidden="true">
      <span>{{ text.slice(0, errorSpan?.from) }}</span
      ><mark v-if="errorSpan">{{ text.slice(errorSpan.from, errorSpan.to) }}</mark
      ><span>{{ errorSpan ? text.slice(errorSpan.to) : '' }}&#8203;</span>
    </div>
    <textarea
      ref="box"
      v-model="text"
      class="input"
      :aria-label="label"
      aria-autocomplete="list"
      :placeholder
      spellcheck="false"
      :aria-invalid="!!errorSpan"
      :aria-describedby="describedBy"
      :aria-controls="completions.length > 0 ? listId : undefined"
      :aria-activedescendant="completions.length > 0 ? `${listId}-${activeIndex}` : undefined"
      @input="caret = box?.selectionStart ?? null"
      @keydown="onKey"
      @click="caret = null"
      @blur="caret = null"
    />
    <ul v-if="completions.length > 0" :id="listId" class="floating" role="listbox" aria-label="Completions">
      <li
        v-for="(completion, index) in completions"
        :id="`${listId}-${index}`"
        :key="index"
        class="row"
        role="option"
        :aria-selected="index === activeIndex"
        @mousedown.prevent="applyEdit(completion)"
      >
        <span class="truncate">{{ completion.label }}</span>
        <span class="small muted push truncate">{{ completion.detail }}</span>
      </li>
    </ul>
  </div>
</template>

<style scoped>
.box {
  position: relative;
  flex: none;
}
.box > .input {
  height: auto;
  min-height: 56px;
  padding: 6px 8px;
  font-size: 14px;
  font-variant-ligatures: none;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.behind {
  color: transparent;
}
.box > textarea.input {
  position: absolute;
  inset: 0;
  width: 100%;
  overflow: hidden;
  background: none;
  resize: none;
}
mark {
  background: var(--bad-soft);
  color: transparent;
  text-decoration: underline wavy var(--bad);
}
ul {
  position: absolute;
  z-index: 4;
  top: calc(100% + 4px);
  width: min(100%, 480px);
  padding: 4px;
  border-radius: var(--radius);
}
li {
  padding: 3px 8px;
  border-radius: 4px;
  cursor: pointer;
}
li[aria-selected='true'] {
  background: var(--accent-soft);
}
</style>

<script setup lang="ts">
// A formula's text, with names to complete and a mark under its slip.
import { computed, nextTick, ref, useId, useTemplateRef, watch } from 'vue'
import type { ColumnDescription } from '#contract/library'
import type { Span } from '#core/formulas/formula-error'
import { type Completion, completionsAt } from './completions'

const props = defineProps<{ columns: ColumnDescription[]; slip: Span | null; describedBy: string }>()
const emit = defineEmits<{ submit: [] }>()
const text = defineModel<string>({ required: true })

const box = useTemplateRef('box')
const listId = useId()
/** Null while nothing is being typed. */
const caret = ref<number | null>(null)
const active = ref(0)
const offered = computed(() =>
  caret.value === null ? [] : completionsAt(text.value, caret.value, props.columns)
)
watch(offered, () => (active.value = 0))

async function take(chosen: Pick<Completion, 'text' | 'caret'>): Promise<void> {
  text.value = chosen.text
  caret.value = null
  await nextTick()
  box.value?.focus()
  box.value?.setSelectionRange(chosen.caret, chosen.caret)
}

function insert(words: string): Promise<void> {
  const { selectionStart = 0, selectionEnd = 0 } = box.value ?? {}
  const start = text.value.slice(0, selectionStart) + words
  return take({ text: start + text.value.slice(selectionEnd), caret: start.length })
}
defineExpose({ insert })

function onKey(event: KeyboardEvent): void {
  const { key, shiftKey, isComposing } = event
  const count = offered.value.length
  if (isComposing || shiftKey) return
  if (count > 0 && (key === 'ArrowDown' || key === 'ArrowUp'))
    active.value = (active.value + (key === 'ArrowUp' ? count - 1 : 1)) % count
  else if (count > 0 && (key === 'Enter' || key === 'Tab')) void take(offered.value[active.value])
  else if (count > 0 && key === 'Escape') caret.value = null
  else if (key === 'Enter') emit('submit')
  else {
    if (/^(Arrow|Home|End)/.test(key)) caret.value = null
    return
  }
  event.preventDefault()
}
</script>

<template>
  <div class="box">
    <!-- The same text behind the box, unseen but for the mark. It also sets the height. -->
    <div class="input behind" aria-hidden="true">
      <span>{{ text.slice(0, slip?.from) }}</span><mark v-if="slip">{{ text.slice(slip.from, slip.to) }}</mark
      ><span>{{ slip ? text.slice(slip.to) : '' }}&#8203;</span>
    </div>
    <textarea
      ref="box"
      v-model="text"
      class="input"
      aria-label="Formula"
      aria-autocomplete="list"
      placeholder="[debt] / [net income]"
      spellcheck="false"
      :aria-invalid="!!slip"
      :aria-describedby="describedBy"
      :aria-controls="offered.length > 0 ? listId : undefined"
      :aria-activedescendant="offered.length > 0 ? `${listId}-${active}` : undefined"
      @input="caret = box?.selectionStart ?? null"
      @keydown="onKey"
      @click="caret = null"
      @blur="caret = null"
    />
    <ul v-if="offered.length > 0" :id="listId" class="floating" role="listbox" aria-label="Completions">
      <li
        v-for="(completion, index) in offered"
        :id="`${listId}-${index}`"
        :key="index"
        class="row"
        role="option"
        :aria-selected="index === active"
        @mousedown.prevent="take(completion)"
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

<script setup lang="ts" generic="Value">
// A searchable select for very long lists. It shows the first few choices whose labels contain the typed text.
import { ComboboxAnchor, ComboboxContent, ComboboxInput, ComboboxItem, ComboboxRoot } from 'reka-ui'
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue'
import { formatCount } from '#core/phrases'
import { type Choice, matchingIndices } from './choice'

const props = defineProps<{ label?: string; choices: readonly Choice<Value>[] }>()
/** The index of the chosen choice. */
const position = defineModel<number>({ required: true })

const MAX_LISTED = 50

const root = useTemplateRef<{ highlightFirstItem?: () => void }>('root')
const open = ref(false)
const chosen = computed((): Choice<Value> | undefined => props.choices[position.value])
/** A disabled choice, such as "Choose…", is a prompt. It shows as the placeholder and not as the box's text. */
const chosenLabel = computed(() => (chosen.value && !chosen.value.disabled ? chosen.value.label : ''))
const placeholder = computed(() => (chosen.value?.disabled ? chosen.value.label : 'Type to search'))

const text = ref('')
watch(
  [chosenLabel, open],
  () => {
    if (!open.value) text.value = chosenLabel.value
  },
  { immediate: true }
)

const searchText = computed(() => (text.value === chosenLabel.value ? '' : text.value))
const matching = computed(() =>
  open.value ? matchingIndices(props.choices, searchText.value, position.value) : []
)
watch(searchText, async () => {
  await nextTick()
  if (open.value) root.value?.highlightFirstItem?.()
})

/** Escape closes the list, and must not close a dialog around it too. */
function closeList(event: KeyboardEvent): void {
  if (!open.value) return
  event.preventDefault()
  open.value = false
}

/**
 * Selects the whole label, so that typing replaces it. A press of the mouse would otherwise put the caret within it.
 */
function selectText(event: Event): void {
  if (open.value || !(event.target instanceof HTMLInputElement)) return
  event.preventDefault()
  event.target.focus()
  event.target.select()
}
</script>

<template>
  <ComboboxRoot
    ref="root"
    v-model="position"
    v-model:open="open"
    class="search-select"
    ignore-filter
    open-on-click
  >
    <ComboboxAnchor as-child>
      <ComboboxInput
        v-model="text"
        class="input"
        spellcheck="false"
        :aria-label="label"
        :placeholder="placeholder"
        :display-value="() => chosenLabel"
        @focus="selectText"
        @mousedown="selectText"
        @keydown.esc="closeList"
      />
    </ComboboxAnchor>
    <ComboboxContent
      class="menu floating search-list"
      position="popper"
      align="start"
      :aria-label="label ?? 'Choices'"
      :side-offset="4"
      :collision-padding="8"
      @click.prevent
    >
      <div class="scrolls">
        <ComboboxItem
          v-for="index in matching.slice(0, MAX_LISTED)"
          :key="index"
          class="menu-item truncate"
          :value="index"
        >
          {{ choices[index].label }}
        </ComboboxItem>
      </div>
      <p v-if="matching.length > MAX_LISTED" class="small muted">
        {{ formatCount(matching.length - MAX_LISTED) }} more: type to find one
      </p>
      <p v-else-if="matching.length === 0" class="small muted">Nothing has that name.</p>
    </ComboboxContent>
  </ComboboxRoot>
</template>

<style>
.search-select {
  position: relative;
  min-width: 0;
}
.search-select > .input {
  width: 100%;
  height: 100%;
  min-height: 24px;
  padding-right: 22px;
  text-overflow: ellipsis;
}
:where(.search-select) {
  height: var(--control);
}
/* The arrow of a select. */
.search-select::after {
  content: '';
  position: absolute;
  top: calc(50% - 5px);
  right: 8px;
  width: 6px;
  height: 6px;
  border: solid currentColor;
  border-width: 0 1.5px 1.5px 0;
  rotate: 45deg;
  pointer-events: none;
}
.menu.search-list {
  width: max(220px, var(--reka-combobox-trigger-width));
  max-height: min(320px, var(--reka-combobox-content-available-height));
}
.search-list [data-state='checked'] {
  font-weight: 600;
}
.search-list > p {
  padding: 5px 10px;
}
</style>

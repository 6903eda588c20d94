<script setup lang="ts" generic="Value">
// A select of too many choices to list. It offers the first of those that contain what is typed.
import { ComboboxAnchor, ComboboxContent, ComboboxInput, ComboboxItem, ComboboxRoot } from 'reka-ui'
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue'
import { formatCount } from '#core/phrases'
import { type Choice, placesMatching } from './choice'

const props = defineProps<{ label?: string; choices: readonly Choice<Value>[] }>()
/** The chosen one's place among the choices. */
const position = defineModel<number>({ required: true })

const MOST_LISTED = 50

const root = useTemplateRef<{ highlightFirstItem?: () => void }>('root')
const open = ref(false)
const chosen = computed((): Choice<Value> | undefined => props.choices[position.value])
/** A choice that cannot be made is a prompt. */
const shown = computed(() => (chosen.value && !chosen.value.disabled ? chosen.value.label : ''))
const text = ref('')
watch([shown, open], () => open.value || (text.value = shown.value), { immediate: true })

const typed = computed(() => (text.value === shown.value ? '' : text.value))
const matching = computed(() =>
  open.value ? placesMatching(props.choices, typed.value, position.value) : []
)
watch(typed, () => nextTick(() => open.value && root.value?.highlightFirstItem?.()))

/** Typing then replaces the chosen one's name. A press of the mouse would put the caret within it. */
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
      <!-- Escape closes the list, and must not close a dialog too. -->
      <ComboboxInput
        v-model="text"
        class="input"
        spellcheck="false"
        :aria-label="label"
        :placeholder="chosen?.disabled ? chosen.label : 'Type to search'"
        :display-value="() => shown"
        @focus="selectText"
        @mousedown="selectText"
        @keydown.esc="open && ($event.preventDefault(), (open = false))"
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
          v-for="place in matching.slice(0, MOST_LISTED)"
          :key="place"
          class="menu-item truncate"
          :value="place"
        >
          {{ choices[place].label }}
        </ComboboxItem>
      </div>
      <p v-if="matching.length > MOST_LISTED" class="small muted">
        {{ formatCount(matching.length - MOST_LISTED) }} more: type to find one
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

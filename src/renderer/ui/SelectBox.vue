<script setup lang="ts" generic="Value">
// A select over values of any type. `label` is only its accessible name. SelectField has a visible label.
import { computed } from 'vue'
import { withoutLongPrefixes } from '#core/short-names'
import type { Choice } from './choice'
import SearchSelect from './SearchSelect.vue'

const props = defineProps<{ label?: string; choices: readonly Choice<Value>[] }>()
const model = defineModel<Value>({ required: true })

/**
 * A native select with more options than this is slow to lay out and to look through, so a searchable one replaces
 * it.
 */
const MAX_NATIVE_OPTIONS = 200

/** A closed select shows only the start of its label, which must therefore tell it from the others. */
const labels = computed(() => withoutLongPrefixes(props.choices.map(({ label }) => label)))

const position = computed({
  get: () => props.choices.findIndex(({ value }) => value === model.value),
  set: (index) => (model.value = props.choices[index].value)
})
</script>

<template>
  <SearchSelect v-if="choices.length > MAX_NATIVE_OPTIONS" v-model="position" :label :choices />
  <select v-else v-model="position" class="input" :aria-label="label">
    <option
      v-for="(choice, index) in choices"
      :key="index"
      :value="index"
      :disabled="choice.disabled"
      :title="labels[index] === choice.label ? undefined : choice.label"
    >
      {{ labels[index] }}
    </option>
  </select>
</template>

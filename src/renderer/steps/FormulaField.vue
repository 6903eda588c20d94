<script setup lang="ts">
// The box for a formula or a condition, with lists that insert a column or a function.
import { ref, useTemplateRef } from 'vue'
import { formulaFunctions } from '#core/formulas/functions'
import { bracketed } from '#core/formulas/tokens'
import { namedChoices, orNone } from '../ui/choice'
import SelectBox from '../ui/SelectBox.vue'
import FormulaBox from './FormulaBox.vue'
import type { FormulaProps } from './formula-props'

const props = defineProps<FormulaProps>()
defineEmits<{ submit: [] }>()
const text = defineModel<string>({ required: true })

const box = useTemplateRef('box')
const columnChoices = orNone('Insert a column…', namedChoices(props.columns.map(({ name }) => name)))
const functionChoices = orNone(
  'Insert a function…',
  Object.entries(formulaFunctions).map(([value, { usage, help }]) => ({
    value,
    label: `${value}(${usage}): ${help}`
  }))
)
/** The Vue key of the two "Insert" lists. Changing it resets them after each insertion. */
const insertionCount = ref(0)

function insert(snippet: string): void {
  insertionCount.value++
  void box.value?.insert(snippet)
}
</script>

<template>
  <div :key="insertionCount" class="row small flex-none">
    <span class="grow muted">{{ label }}</span>
    <SelectBox
      class="insert"
      label="Insert a column"
      :model-value="null"
      :choices="columnChoices"
      @update:model-value="$event !== null && insert(bracketed($event))"
    />
    <SelectBox
      class="insert"
      label="Insert a function"
      :model-value="null"
      :choices="functionChoices"
      @update:model-value="$event !== null && insert(`${$event}(`)"
    />
  </div>
  <FormulaBox
    ref="box"
    v-model="text"
    :label
    :placeholder
    :columns
    :error-span
    :described-by
    @submit="$emit('submit')"
  />
</template>

<style scoped>
.insert {
  width: 160px;
  height: 24px;
}
</style>

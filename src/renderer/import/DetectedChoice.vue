<script setup lang="ts" generic="Value">
// One choice about reading a file. Until the user makes it, it shows what was detected.
import { computed } from 'vue'
import type { Choice } from '../ui/choice'
import LabelledField from '../ui/LabelledField.vue'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{
  label: string
  choices: Choice<Value>[]
  detected: Value | null | undefined
}>()
const model = defineModel<Value | undefined>({ required: true })

const all = computed<Choice<Value | undefined>[]>(() => {
  const found = props.choices.find(({ value }) => value === props.detected)
  const label = model.value === undefined && found ? `${found.label} (detected)` : 'Detect'
  return [{ value: undefined, label }, ...props.choices]
})
</script>

<template>
  <LabelledField :label="label"><SelectBox v-model="model" :choices="all" /></LabelledField>
</template>

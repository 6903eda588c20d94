<script setup lang="ts" generic="Value">
// A drop-down for one read option. It shows the detected value until the user chooses one.
import { computed } from 'vue'
import type { Choice } from '../ui/choice'
import SelectField from '../ui/SelectField.vue'

const props = defineProps<{ label: string; choices: Choice<Value>[]; detected: Value | null | undefined }>()
const model = defineModel<Value | undefined>({ required: true })

const choicesWithDetect = computed<Choice<Value | undefined>[]>(() => {
  const detectedChoice = props.choices.find(({ value }) => value === props.detected)
  const label = model.value === undefined && detectedChoice ? `${detectedChoice.label} (detected)` : 'Detect'
  return [{ value: undefined, label }, ...props.choices]
})
</script>

<template>
  <SelectField v-model="model" :label="label" :choices="choicesWithDetect" />
</template>

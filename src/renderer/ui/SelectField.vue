<script setup lang="ts" generic="Value">
// A select with a visible label.
import type { Choice } from './choice'
import LabelledField from './LabelledField.vue'
import SelectBox from './SelectBox.vue'

defineProps<{ label: string; choices: readonly Choice<Value>[]; inline?: boolean }>()
const model = defineModel<Value>({ required: true })
</script>

<template>
  <LabelledField :label :inline><SelectBox v-model="model" :choices /></LabelledField>
</template>

<script setup lang="ts" generic="Value extends string">
import { RadioGroupItem, RadioGroupRoot } from 'reka-ui'
import type { Choice } from './choice'

defineProps<{ label: string; choices: readonly Choice<Value>[] }>()
const model = defineModel<Value>({ required: true })
</script>

<template>
  <RadioGroupRoot v-model="model" class="pills" :aria-label="label">
    <RadioGroupItem
      v-for="choice in choices"
      :key="choice.value"
      :value="choice.value"
      :disabled="choice.disabled"
      :aria-label="choice.short && choice.label"
      :title="choice.short && choice.label"
    >
      {{ choice.short ?? choice.label }}
    </RadioGroupItem>
  </RadioGroupRoot>
</template>

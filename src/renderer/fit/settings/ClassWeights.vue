<script setup lang="ts">
import { computed } from 'vue'
import type { FitSettings } from '#core/settings/settings'
import { choicesOf } from '../../ui/choice'
import NameText from '../../ui/NameText.vue'
import NumberBox from '../../ui/NumberBox.vue'
import SelectField from '../../ui/SelectField.vue'
import { useFit } from '../../model-state/use-fit'

const props = defineProps<{ weights: FitSettings['classWeights']; classes: string[] }>()
const fit = useFit()

const modes = choicesOf({ equal: 'Equal', balanced: 'Balanced', given: 'Given' })

const given = computed(() => {
  const weights = new Map(
    Array.isArray(props.weights) ? props.weights.map(({ name, weight }) => [name, weight]) : []
  )
  return props.classes.map((name) => ({ name, weight: weights.get(name) ?? 1 }))
})
const mode = computed({
  get: () => (Array.isArray(props.weights) ? 'given' : props.weights),
  set: (chosen) => fit.change({ classWeights: chosen === 'given' ? given.value : chosen })
})

function weigh(index: number, weight: number | null): void {
  fit.change({ classWeights: given.value.with(index, { name: props.classes[index], weight: weight ?? 1 }) })
}
</script>

<template>
  <SelectField v-model="mode" label="Class weights" inline :choices="modes" />
  <template v-if="mode === 'given'">
    <div v-for="({ name, weight }, index) in given" :key="name" class="row">
      <NameText class="small grow" :name />
      <NumberBox
        :label="`Weight of ${name}`"
        :check="(value) => (value > 0 ? null : 'A weight must be greater than 0.')"
        :model-value="weight"
        @update:model-value="weigh(index, $event)"
      />
    </div>
  </template>
</template>

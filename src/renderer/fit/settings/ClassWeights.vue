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

/** The weights that the user typed, with 1 for each class that has none. */
const typedWeights = computed(() => {
  const weights = new Map(
    Array.isArray(props.weights) ? props.weights.map(({ name, weight }) => [name, weight]) : []
  )
  return props.classes.map((name) => ({ name, weight: weights.get(name) ?? 1 }))
})
const mode = computed({
  get: () => (Array.isArray(props.weights) ? 'given' : props.weights),
  set: (chosen) => fit.change({ classWeights: chosen === 'given' ? typedWeights.value : chosen })
})

function checkWeight(weight: number): string | null {
  return weight > 0 ? null : 'A weight must be greater than 0.'
}

function setWeight(index: number, weight: number | null): void {
  fit.change({
    classWeights: typedWeights.value.with(index, { name: props.classes[index], weight: weight ?? 1 })
  })
}
</script>

<template>
  <SelectField v-model="mode" label="Class weights" inline :choices="modes" />
  <template v-if="mode === 'given'">
    <div v-for="({ name, weight }, index) in typedWeights" :key="name" class="row">
      <NameText class="small grow" :name />
      <NumberBox
        :label="`Weight of ${name}`"
        :check="checkWeight"
        :model-value="weight"
        @update:model-value="setWeight(index, $event)"
      />
    </div>
  </template>
</template>

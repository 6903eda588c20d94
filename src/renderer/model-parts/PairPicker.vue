<script setup lang="ts">
// Chooses two of many classes, or none.
import { computed } from 'vue'
import { namedChoices, orNone } from '../ui/choice'
import SelectBox from '../ui/SelectBox.vue'

const props = withDefaults(defineProps<{ classes: string[]; none?: string }>(), { none: 'All classes' })
const pair = defineModel<[string, string] | null>({ required: true })

const firstChoices = computed(() => orNone(props.none, namedChoices(props.classes)))
const secondChoices = computed(() =>
  props.classes
    .filter((name) => name !== pair.value?.[0])
    .map((name) => ({ value: name, label: `against ${name}` }))
)

/** The second class stays as it is, unless it has just become the first. */
function chooseFirst(first: string | null): void {
  const second = [pair.value?.[1], ...props.classes].find((name) => name !== undefined && name !== first)
  pair.value = first === null || second === undefined ? null : [first, second]
}
</script>

<template>
  <div class="row pair" title="Each pair of classes has its own machine, margins and support vectors">
    <SelectBox
      :model-value="pair?.[0] ?? null"
      label="Pair of classes"
      :choices="firstChoices"
      @update:model-value="chooseFirst"
    />
    <SelectBox
      v-if="pair"
      :model-value="pair[1]"
      label="Against class"
      :choices="secondChoices"
      @update:model-value="pair = [pair[0], $event]"
    />
  </div>
</template>

<style scoped>
.pair > * {
  max-width: 160px;
  field-sizing: content;
}
</style>

<script setup lang="ts">
// Chooses any number of columns: a chip for each, and a list that adds one.
import { computed, useId } from 'vue'
import { without } from '#core/named'
import { namedChoices, orNone } from '../ui/choice'
import RemovableChip from '../ui/RemovableChip.vue'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{
  label: string
  columns: { name: string }[]
  /** What an empty list means. */
  none?: string
}>()
const chosen = defineModel<string[]>({ required: true })

const labelId = useId()
const choices = computed(() => {
  const others = without(props.columns, chosen.value).map(({ name }) => name)
  return orNone(chosen.value.length > 0 ? 'and…' : (props.none ?? 'Choose a column…'), namedChoices(others))
})

function add(name: string | null): void {
  if (name !== null) chosen.value = [...chosen.value, name]
}
</script>

<template>
  <div class="stack gap-4 flex-none" role="group" :aria-labelledby="labelId">
    <span :id="labelId" class="small muted">{{ label }}</span>
    <div class="row wrap gap-6">
      <RemovableChip
        v-for="name in chosen"
        :key="name"
        :text="name"
        @remove="chosen = without(chosen, [name])"
      />
      <SelectBox
        :key="chosen.length"
        :class="{ short: chosen.length > 0 }"
        :label="`${label}: add a column`"
        :model-value="null"
        :choices
        @update:model-value="add"
      />
    </div>
  </div>
</template>

<style scoped>
.short {
  width: 80px;
}
</style>

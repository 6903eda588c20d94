<script setup lang="ts">
// How many rows to list from the top of the ranking, and for which class.
import { computed } from 'vue'
import { MOST_TOP_ROWS, type Top } from '#core/predict/listing'
import { useChoice, wholeUpTo } from '../ui/choice'
import LabelledField from '../ui/LabelledField.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{ classes: string[] }>()
const top = defineModel<Top | null>({ required: true })

const choices = computed(() => props.classes.map((name, value) => ({ value, label: `likeliest “${name}”` })))
const label = useChoice<number>((chosen) => top.value?.label ?? chosen ?? Number(props.classes.length <= 2))

function rankFor(chosen: number): void {
  label.value = chosen
  top.value &&= { ...top.value, label: chosen }
}
</script>

<template>
  <div class="row gap-6">
    <LabelledField label="Top" inline title="Ranks the rows, and keeps so many from the highest down">
      <NumberBox
        placeholder="all"
        :check="wholeUpTo(MOST_TOP_ROWS, () => 'Give a whole number of rows, such as 500.')"
        :model-value="top?.rows ?? null"
        @update:model-value="top = $event === null ? null : { rows: $event, label }"
      />
    </LabelledField>
    <SelectBox
      v-if="top && classes.length > 0"
      class="ranked"
      label="Class to rank for"
      :choices="choices"
      :model-value="label"
      @update:model-value="rankFor"
    />
  </div>
</template>

<style scoped>
.ranked {
  max-width: 180px;
}
</style>

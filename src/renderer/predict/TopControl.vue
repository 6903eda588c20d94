<script setup lang="ts">
// Sets how many of the top-ranked rows to list, and which class to rank them for.
import { computed } from 'vue'
import { MAX_TOP_ROWS, type TopRowsRequest } from '#core/predict/listing'
import { useChoice, wholeNumberCheck } from '../ui/choice'
import LabelledField from '../ui/LabelledField.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{ classes: string[]; hasGains: boolean }>()
const top = defineModel<TopRowsRequest | null>({ required: true })

const classChoices = computed(() =>
  props.classes.map((name, value) => ({
    value,
    label: props.hasGains && value === 1 ? 'by expected gain' : `likeliest “${name}”`
  }))
)
/** With two classes, the default is the positive class (index 1). With more, it is the first class. */
const defaultClass = computed(() => (props.classes.length <= 2 ? 1 : 0))
/** The index of the class to rank for. It is remembered while no number of rows is given. */
const rankedClass = useChoice<number>((chosen) => top.value?.label ?? chosen ?? defaultClass.value)

const checkRowCount = wholeNumberCheck(MAX_TOP_ROWS, () => 'Give a whole number of rows, such as 500.')

function setRowCount(rows: number | null): void {
  top.value = rows === null ? null : { rows, label: rankedClass.value }
}

function rankFor(label: number): void {
  rankedClass.value = label
  if (top.value) top.value = { ...top.value, label }
}
</script>

<template>
  <div class="row gap-6">
    <LabelledField label="Top" inline title="Ranks the rows, and lists only this many from the top">
      <NumberBox
        placeholder="all"
        :check="checkRowCount"
        :model-value="top?.rows ?? null"
        @update:model-value="setRowCount"
      />
    </LabelledField>
    <SelectBox
      v-if="top && classes.length > 0"
      class="ranked"
      label="Class to rank for"
      :choices="classChoices"
      :model-value="rankedClass"
      @update:model-value="rankFor"
    />
  </div>
</template>

<style scoped>
.ranked {
  max-width: 180px;
}
</style>

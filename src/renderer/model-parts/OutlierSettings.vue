<script setup lang="ts">
import { computed } from 'vue'
import { type FitSettings, refusalOf } from '#core/settings/settings'
import { USUAL_OUTLIER_SHARE } from '#core/tasks/outliers'
import { formatNumber } from '#presentation/numbers'
import { namedChoices } from '../ui/choice'
import LabelledField from '../ui/LabelledField.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectField from '../ui/SelectField.vue'
import { useFit } from '../model-state/use-fit'

defineProps<{ settings: FitSettings }>()
const fit = useFit()

const choices = computed(() => {
  const marking = fit.columns.filter(({ type }) => type === 'category' || type === 'number')
  return [{ value: '', label: 'None' }, ...namedChoices(marking.map(({ name }) => name))]
})

function percentRefusal(percent: number): string | null {
  return refusalOf('nu', percent / 100) && 'Flag more than 0% of the rows, and at most 100%.'
}
</script>

<template>
  <LabelledField label="Share to flag, in % · ν" inline>
    <NumberBox
      :check="percentRefusal"
      :model-value="Number((100 * (settings.nu ?? USUAL_OUTLIER_SHARE)).toPrecision(10))"
      @update:model-value="
        fit.change({ nu: $event === null ? USUAL_OUTLIER_SHARE : Number(($event / 100).toPrecision(10)) })
      "
    />
  </LabelledField>
  <p v-if="settings.threshold !== null" class="row small">
    <span class="muted grow">Only above a score of {{ formatNumber(settings.threshold, 3) }}</span>
    <button class="link" @click="fit.change({ threshold: null })">Reset</button>
  </p>
  <SelectField
    class="known"
    label="Known cases"
    inline
    title="A column such as fraud = yes. It judges the result, and is never learnt from."
    :choices="choices"
    :model-value="settings.target"
    @update:model-value="fit.change({ target: $event, task: 'outliers' })"
  />
</template>

<style scoped>
.known :deep(:is(select, .search-select)) {
  width: 124px;
}
</style>

<script setup lang="ts">
// The settings for finding unusual rows: the share to flag, and the column that marks known cases.
import { computed } from 'vue'
import { type FitSettings, refusalOf } from '#core/settings/settings'
import { DEFAULT_OUTLIER_SHARE } from '#core/tasks/outliers'
import { formatNumber } from '#presentation/numbers'
import { namedChoices } from '../ui/choice'
import LabelledField from '../ui/LabelledField.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectField from '../ui/SelectField.vue'
import { useFit } from '../model-state/use-fit'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const choices = computed(() => {
  const candidates = fit.columns.filter(({ type }) => type === 'category' || type === 'number')
  return [{ value: '', label: 'None' }, ...namedChoices(candidates.map(({ name }) => name))]
})

/** Scaling by 100 leaves noise in the last digits, as in 7.000000000000001. */
const dropRoundingNoise = (value: number): number => Number(value.toPrecision(10))

const percentToFlag = computed(() => dropRoundingNoise(100 * (props.settings.nu ?? DEFAULT_OUTLIER_SHARE)))

function setPercentToFlag(percent: number | null): void {
  fit.change({ nu: percent === null ? DEFAULT_OUTLIER_SHARE : dropRoundingNoise(percent / 100) })
}

function percentRefusal(percent: number): string | null {
  return refusalOf('nu', percent / 100) && 'Flag more than 0% of the rows, and at most 100%.'
}
</script>

<template>
  <LabelledField label="Share to flag, in % · ν" inline>
    <NumberBox :check="percentRefusal" :model-value="percentToFlag" @update:model-value="setPercentToFlag" />
  </LabelledField>
  <p v-if="settings.threshold !== null" class="row small">
    <span class="muted grow">Only above a score of {{ formatNumber(settings.threshold, 3) }}</span>
    <button class="link" @click="fit.change({ threshold: null })">Reset</button>
  </p>
  <SelectField
    class="known"
    label="Known cases"
    inline
    title="A column such as fraud = yes. It is used to check the result, and the model never learns from it."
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

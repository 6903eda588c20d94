<script setup lang="ts">
import { computed } from 'vue'
import { formatCount } from '#core/phrases'
import { type FitSettings, settingNames, settingTable } from '#core/settings/settings'
import { scalingNames } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import { namedChoices, orNone } from '../../ui/choice'
import FoldOut from '../../ui/FoldOut.vue'
import SelectField from '../../ui/SelectField.vue'
import { useFit } from '../../model-state/use-fit'
import ClassWeights from './ClassWeights.vue'
import SettingControl from './SettingControl.vue'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const advanced = settingNames.filter((name) => settingTable[name].control?.advanced)
const classes = computed(() => fit.target.value?.classes.map(({ name }) => name) ?? [])

const weightChoices = computed(() => {
  const numbers = fit.columns.filter(({ name, type }) => type === 'number' && name !== props.settings.target)
  return orNone('None', namedChoices(numbers.map(({ name }) => name)))
})

const summary = computed(() => {
  const { classWeights, timeLimitSeconds, sampleRows, basis, scale, probability, solver, threshold } =
    props.settings
  return [
    sampleRows && `sample of ${formatCount(sampleRows)}`,
    props.settings.weightBy && `rows by ${props.settings.weightBy}`,
    scalingNames[scale],
    classes.value.length > 0 && `${Array.isArray(classWeights) ? 'given' : classWeights} weights`,
    classes.value.length > 0 && probability && 'probabilities',
    threshold !== null && `threshold ${formatNumber(threshold)}`,
    solver !== 'auto' && solver,
    basis !== null && `basis of ${formatCount(basis)}`,
    timeLimitSeconds && `${formatNumber(timeLimitSeconds)} s limit`
  ]
    .filter(Boolean)
    .join(' · ')
})
</script>

<template>
  <FoldOut title="Advanced" :summary="summary">
    <SettingControl name="scale" :settings />
    <ClassWeights v-if="classes.length > 0" :weights="settings.classWeights" :classes="classes" />
    <SelectField
      label="Row weights"
      inline
      title="How much each row counts, in the fit and in its scores: a survey weight, or an amount at stake"
      :choices="weightChoices"
      :model-value="settings.weightBy"
      @update:model-value="fit.change({ weightBy: $event })"
    />
    <SettingControl name="probability" :settings />
    <SettingControl v-if="classes.length > 2" name="classScores" :settings />
    <SettingControl name="coef0" :settings :placeholder="settings.kernel === 'polynomial' ? '1' : '0'" />
    <SettingControl v-for="name in advanced" :key="name" :name :settings />
  </FoldOut>
</template>

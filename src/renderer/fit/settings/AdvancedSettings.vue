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

const advancedNames = settingNames.filter((name) => settingTable[name].control?.advanced)
const classes = computed(() => fit.target.value?.classes.map(({ name }) => name) ?? [])

const weightChoices = computed(() => {
  const numberColumns = fit.columns.filter(
    ({ name, type }) => type === 'number' && name !== props.settings.target
  )
  return orNone('None', namedChoices(numberColumns.map(({ name }) => name)))
})

/** A one-line summary of the main advanced settings, shown beside the section's title. */
const summary = computed(() => {
  const { sampleRows, weightBy, scale, classWeights, probability } = props.settings
  const { threshold, solver, basis, timeLimitSeconds } = props.settings
  const parts: string[] = []
  if (sampleRows) parts.push(`sample of ${formatCount(sampleRows)}`)
  if (weightBy) parts.push(`rows by ${weightBy}`)
  parts.push(scalingNames[scale])
  if (classes.value.length > 0) {
    parts.push(`${Array.isArray(classWeights) ? 'given' : classWeights} weights`)
    if (probability) parts.push('probabilities')
  }
  if (threshold !== null) parts.push(`threshold ${formatNumber(threshold)}`)
  if (solver !== 'auto') parts.push(solver)
  if (basis !== null) parts.push(`basis of ${formatCount(basis)}`)
  if (timeLimitSeconds) parts.push(`${formatNumber(timeLimitSeconds)} s limit`)
  return parts.join(' · ')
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
    <SettingControl v-for="name in advancedNames" :key="name" :name :settings />
  </FoldOut>
</template>

<script setup lang="ts">
// The settings for the holdout and for cross-validation, including how rows are split.
import { computed } from 'vue'
import type { FitColumn } from '#contract/fit'
import { type FitSettings, refusalOf } from '#core/settings/settings'
import { describeValidation } from '#presentation/evaluation'
import { namedChoices } from '../../ui/choice'
import FoldOut from '../../ui/FoldOut.vue'
import LabelledField from '../../ui/LabelledField.vue'
import NumberBox from '../../ui/NumberBox.vue'
import SelectField from '../../ui/SelectField.vue'
import { useFit } from '../../model-state/use-fit'
import SettingControl from './SettingControl.vue'

type SplitMethod = FitSettings['split']['by']

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const explanations: Record<SplitMethod, string> = {
  random: 'Rows are drawn at random. Each class keeps its share on both sides of a split.',
  group: 'Rows with the same value, such as one customer’s, stay on one side of every split.',
  time: 'The latest rows are held out, and each fold learns only from earlier rows.',
  copies: 'Rows that agree in every feature stay on one side of every split.'
}

/** Points for the evidence that a column is the one to split by. Each outweighs all the weaker ones together. */
const EVIDENCE_POINTS = { detected: 4, strong: 2, weak: 1 }

/** Rates how likely a column is to be the one to split by. Only the order of the ratings matters. */
function plausibility({ name, type, exclusion }: FitColumn, method: SplitMethod): number {
  const detected = fit.profile?.dependency
  if (detected?.by === method && 'column' in detected && detected.column === name)
    return EVIDENCE_POINTS.detected
  const hasStrongSign = method === 'time' ? type === 'date' : exclusion === 'identifier'
  const hasWeakSign = method === 'time' ? /year|date|time/i.test(name) : type === 'category'
  return (hasStrongSign ? EVIDENCE_POINTS.strong : 0) + (hasWeakSign ? EVIDENCE_POINTS.weak : 0)
}

/** The names of the columns that can split the rows by this method, the likeliest first. */
function candidates(method: SplitMethod): string[] {
  const usable = fit.columns.filter(({ name, type, exclusion }) => {
    if (name === props.settings.target || exclusion === 'empty' || exclusion === 'constant') return false
    return method === 'group' || type === 'date' || type === 'number'
  })
  return usable.sort((a, b) => plausibility(b, method) - plausibility(a, method)).map(({ name }) => name)
}

const methodChoices = computed(() => [
  { value: 'random' as const, label: 'At random' },
  { value: 'group' as const, label: 'By group', disabled: candidates('group').length === 0 },
  { value: 'time' as const, label: 'By time', disabled: candidates('time').length === 0 },
  { value: 'copies' as const, label: 'Copies together', disabled: props.settings.features.length === 0 }
])

function splitBy(by: SplitMethod, column = candidates(by)[0]): void {
  if (by === 'random') {
    fit.change({ split: { by } })
  } else if (by === 'copies') {
    const detected = fit.profile?.dependency
    const columns = detected?.by === by ? detected.columns : props.settings.features
    fit.change({ split: { by, columns } })
  } else {
    fit.change({ split: { by, column } })
  }
}

function checkHoldoutPercent(percent: number): string | null {
  return refusalOf('holdout', percent / 100) ? 'Hold out from 0% to 90% of the rows.' : null
}

function setHoldoutPercent(percent: number | null): void {
  // Rounding to ten digits removes the floating-point noise of the division.
  const share = (percent ?? 0) / 100
  fit.change({ holdout: Number(share.toPrecision(10)) })
}
</script>

<template>
  <FoldOut title="Validation" :summary="describeValidation(settings)">
    <LabelledField
      label="Held out, in % of rows"
      inline
      title="Rows that take no part in any choice. 0 turns it off."
    >
      <NumberBox
        :check="checkHoldoutPercent"
        :model-value="100 * settings.holdout"
        @update:model-value="setHoldoutPercent"
      />
    </LabelledField>
    <SettingControl name="folds" :settings />
    <SelectField
      label="Split the rows"
      inline
      :choices="methodChoices"
      :model-value="settings.split.by"
      @update:model-value="splitBy($event)"
    />
    <SelectField
      v-if="'column' in settings.split"
      :label="settings.split.by === 'group' ? 'Group column' : 'Time column'"
      inline
      :choices="namedChoices(candidates(settings.split.by))"
      :model-value="settings.split.column"
      @update:model-value="splitBy(settings.split.by, $event)"
    />
    <p class="small muted">{{ explanations[settings.split.by] }}</p>
    <SettingControl name="seed" :settings />
  </FoldOut>
</template>

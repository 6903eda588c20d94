<script setup lang="ts">
import { computed, type WritableComputedRef } from 'vue'
import { formatCount } from '#core/phrases'
import { type FitSettings, refusalOf } from '#core/settings/settings'
import { scalingNames } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import FoldOut from '../../ui/FoldOut.vue'
import LabelledField from '../../ui/LabelledField.vue'
import NumberBox from '../../ui/NumberBox.vue'
import SelectBox from '../../ui/SelectBox.vue'
import { useFit } from '../state/use-fit'
import ClassWeights from './ClassWeights.vue'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

function setting<Key extends keyof FitSettings>(key: Key): WritableComputedRef<FitSettings[Key]> {
  return computed({ get: () => props.settings[key], set: (value) => fit.change({ [key]: value }) })
}
const [scale, solver, probability] = [setting('scale'), setting('solver'), setting('probability')]
const [coef0, timeLimit, sampleRows] = [setting('coef0'), setting('timeLimitSeconds'), setting('sampleRows')]

const scalings = [
  { value: 'standard', label: 'Standardise' },
  { value: 'minmax', label: '0 to 1' },
  { value: 'none', label: 'None' }
] as const
const solvers = computed(() => [
  { value: 'auto' as const, label: 'Automatic' },
  { value: 'dual' as const, label: 'Dual (SMO)' },
  { value: 'primal' as const, label: 'Primal (linear)', disabled: props.settings.kernel !== 'linear' }
])
const classes = computed(() => fit.target.value?.classes.map(({ name }) => name) ?? [])

const summary = computed(() => {
  const { classWeights, timeLimitSeconds } = props.settings
  return [
    sampleRows.value && `sample of ${formatCount(sampleRows.value)}`,
    scalingNames[scale.value],
    classes.value.length > 0 && `${Array.isArray(classWeights) ? 'given' : classWeights} weights`,
    classes.value.length > 0 && probability.value && 'probabilities',
    solver.value !== 'auto' && solver.value,
    timeLimitSeconds && `${formatNumber(timeLimitSeconds)} s limit`
  ]
    .filter(Boolean)
    .join(' · ')
})
</script>

<template>
  <FoldOut title="Advanced" :summary="summary">
    <LabelledField label="Scaling" inline><SelectBox v-model="scale" :choices="scalings" /></LabelledField>
    <template v-if="classes.length > 0">
      <ClassWeights :weights="settings.classWeights" :classes="classes" />
      <label class="check small" title="Calibrated on five more fits"
        ><input v-model="probability" type="checkbox" />Give probabilities</label
      >
    </template>
    <LabelledField
      v-if="settings.kernel === 'polynomial' || settings.kernel === 'sigmoid'"
      label="Kernel’s constant · c"
      inline
    >
      <NumberBox v-model="coef0" :placeholder="settings.kernel === 'polynomial' ? '1' : '0'" />
    </LabelledField>
    <LabelledField label="Solver" inline><SelectBox v-model="solver" :choices="solvers" /></LabelledField>
    <LabelledField label="Tolerance" inline title="The largest KKT violation that is left">
      <NumberBox
        :check="(value) => refusalOf('tolerance', value)"
        :model-value="settings.tolerance"
        @update:model-value="$event && fit.change({ tolerance: $event })"
      />
    </LabelledField>
    <LabelledField label="Time limit, in seconds" inline>
      <NumberBox
        v-model="timeLimit"
        placeholder="none"
        :check="(value) => refusalOf('timeLimitSeconds', value)"
      />
    </LabelledField>
    <LabelledField label="Most rows to fit on" inline>
      <NumberBox v-model="sampleRows" placeholder="all" :check="(value) => refusalOf('sampleRows', value)" />
    </LabelledField>
  </FoldOut>
</template>

<style scoped>
:deep(select) {
  width: 124px;
}
</style>

<script setup lang="ts">
// Edits the step that adds earlier values, and rows for the next periods.
import { computed } from 'vue'
import type { TableOutline } from '#contract/steps'
import { findNamed } from '#core/named'
import { unitsFor } from '#core/steps/periods'
import type { EarlierValue, PeriodUnit, StepOf } from '#core/steps/step'
import { describeEarlierValue, periodNouns } from '#presentation/steps'
import { namedChoices, wholeNumberCheck } from '../ui/choice'
import LabelledField from '../ui/LabelledField.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectBox from '../ui/SelectBox.vue'
import SelectField from '../ui/SelectField.vue'
import ColumnList from './ColumnList.vue'
import { earlierValue } from './new-step'

const MAX_PERIODS = 1000

const props = defineProps<{ table: TableOutline }>()
const step = defineModel<StepOf<'earlier'>>({ required: true })

const checkPeriods = wholeNumberCheck(MAX_PERIODS, (max) => `Give a whole number from 1 to ${max}.`)
const checkAhead = (count: number): string | null => (count === 0 ? null : checkPeriods(count))
const columnChoices = computed(() => namedChoices(props.table.columns.map(({ name }) => name)))
const timeColumns = computed(() =>
  props.table.columns.filter(({ type }) => type === 'date' || type === 'number')
)
const units = computed(() =>
  unitsFor(findNamed(timeColumns.value, step.value.time)?.type === 'date' ? 'date' : 'number')
)
const unitLabel = (unit: PeriodUnit): string => (unit === 'row' ? 'rows, in order' : `${periodNouns[unit]}s`)

/** A name that the user has not changed follows its value. */
function changeValue(value: EarlierValue, change: Partial<EarlierValue>, unit = step.value.unit): void {
  const hasUsualName = value.name === describeEarlierValue(value, step.value.unit)
  Object.assign(value, change)
  if (hasUsualName) value.name = describeEarlierValue(value, unit)
}

function chooseUnit(unit: PeriodUnit): void {
  for (const value of step.value.values) changeValue(value, {}, unit)
  step.value.unit = unit
  if (unit === 'row') step.value.ahead = 0
}

function chooseTime(time: string): void {
  step.value.time = time
  if (!units.value.includes(step.value.unit)) chooseUnit('row')
}

function add(): void {
  const { values, unit } = step.value
  const column = values.at(-1)?.column ?? props.table.columns[0].name
  const back = 1 + Math.max(0, ...values.map((value) => value.back))
  values.push(earlierValue({ column, back, window: 1 }, unit))
}
</script>

<template>
  <div class="row flex-none">
    <SelectField
      class="grow"
      label="Time column"
      :model-value="step.time"
      :choices="namedChoices(timeColumns.map(({ name }) => name))"
      @update:model-value="chooseTime"
    />
    <SelectField
      class="grow"
      label="Count back in"
      :model-value="step.unit"
      :choices="units.map((value) => ({ value, label: unitLabel(value) }))"
      @update:model-value="chooseUnit"
    />
  </div>
  <ColumnList
    v-model="step.groups"
    label="Within each"
    none="Nothing: the rows are one series"
    :columns="table.columns"
  />
  <div class="stack gap-4 flex-none" role="group" aria-label="Earlier values">
    <div class="line gap-6 small muted" aria-hidden="true">
      <span>Column</span><span>How far back</span><span>Mean over</span><span>Name</span>
    </div>
    <div v-for="(value, index) in step.values" :key="index" class="line gap-6">
      <SelectBox
        :label="`Column of value ${index + 1}`"
        :model-value="value.column"
        :choices="columnChoices"
        @update:model-value="changeValue(value, { column: $event })"
      />
      <NumberBox
        :label="`How far back value ${index + 1} looks`"
        :model-value="value.back"
        :check="checkPeriods"
        @update:model-value="changeValue(value, { back: $event ?? 1 })"
      />
      <NumberBox
        :label="`Periods in the mean of value ${index + 1}`"
        :model-value="value.window"
        :check="checkPeriods"
        @update:model-value="changeValue(value, { window: $event ?? 1 })"
      />
      <input v-model="value.name" class="input" maxlength="200" :aria-label="`Name of value ${index + 1}`" />
      <button class="muted" :aria-label="`Remove ${value.name}`" @click="step.values.splice(index, 1)">
        ×
      </button>
    </div>
    <div class="row"><button class="link small" @click="add">Add another value</button></div>
  </div>
  <LabelledField
    v-if="step.unit !== 'row'"
    class="flex-none"
    inline
    :label="`Add rows for the next ${periodNouns[step.unit]}s, so that they can be predicted`"
  >
    <NumberBox :model-value="step.ahead" :check="checkAhead" @update:model-value="step.ahead = $event ?? 0" />
  </LabelledField>
</template>

<style scoped>
.line {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 80px 72px minmax(0, 1.7fr) 24px;
}
.line :deep(.number-box) {
  width: 100%;
}
</style>

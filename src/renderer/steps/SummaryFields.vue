<script setup lang="ts">
// Edits what is computed for each group of rows, and the date at which the rows may be split.
import { computed, useId } from 'vue'
import type { TableOutline } from '#contract/steps'
import { parseIsoDate } from '#core/formulas/terms'
import { findNamed, without } from '#core/named'
import type { Summary } from '#core/steps/step'
import { formatDate } from '#core/table/table'
import { namedChoices, orNone, wholeNumberCheck } from '../ui/choice'
import DateBox from '../ui/DateBox.vue'
import LabelledField from '../ui/LabelledField.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectField from '../ui/SelectField.vue'
import MeasureList from './MeasureList.vue'
import { recencyMeasures, usualPeriod } from './new-step'

const MAX_DAYS = 100_000

const props = defineProps<{ table: TableOutline; takenNames: string[]; faulty: string | null }>()
const summary = defineModel<Summary>({ required: true })

const groupId = useId()
const checkDays = wholeNumberCheck(MAX_DAYS, () => 'Give a whole number of days, from 1.')
const spans = computed(() => props.table.hints.spans)
const span = computed(() => findNamed(spans.value, summary.value.time))
const timeChoices = computed(() => {
  if (summary.value.period) return namedChoices(spans.value.map(({ name }) => name))
  const ordered = props.table.columns.filter(({ type }) => type === 'date' || type === 'number')
  return orNone('The order of the rows', namedChoices(ordered.map(({ name }) => name)))
})
const usesOrder = computed(() => summary.value.measures.some(({ text }) => /\b(FIRST|LAST)\(/i.test(text)))
const allNames = computed(() => {
  const { measures, period } = summary.value
  return [...props.takenNames, ...[...measures, ...(period?.outcomes ?? [])].map(({ name }) => name)]
})

function splitAtDate(time: string | null): void {
  const chosen = findNamed(spans.value, time) ?? spans.value[0]
  const { measures, period } = summary.value
  const outcomes = period?.outcomes ?? usualPeriod(chosen).outcomes
  const recency = period ? [] : without(recencyMeasures(chosen.name), measures)
  summary.value = {
    measures: [...measures, ...recency],
    time: chosen.name,
    period: { ...usualPeriod(chosen), outcomes }
  }
}

function useAllRows(): void {
  const measures = summary.value.measures.filter(({ text }) => !/\bCUTOFF\(/i.test(text))
  summary.value = { ...summary.value, measures, period: null }
}

/** The outcome's first day. Choosing another gives the outcome all the days from it, and the features all before it. */
const cutoff = computed({
  get(): number | null {
    const { period } = summary.value
    if (!period || !span.value) return null
    return period.cutoff === null ? span.value.end - period.outcomeDays : parseIsoDate(period.cutoff)
  },
  set(day) {
    const { period } = summary.value
    if (!period || !span.value || day === null) return
    const isWithinRows = day > span.value.start && day < span.value.end
    // A day outside the rows is stored as it is, so that the preview can say what is wrong with it.
    period.cutoff = period.cutoff === null && isWithinRows ? null : formatDate(day, false)
    period.outcomeDays = Math.min(MAX_DAYS, Math.max(1, span.value.end - day))
    period.historyDays = Math.min(MAX_DAYS, Math.max(1, day - span.value.start))
  }
})

const moves = computed({
  get: () => summary.value.period?.cutoff === null,
  set(isMoving) {
    const { period } = summary.value
    if (period && cutoff.value !== null) period.cutoff = isMoving ? null : formatDate(cutoff.value, false)
  }
})
</script>

<template>
  <div
    v-if="spans.length > 0"
    class="stack gap-6 flex-none"
    role="radiogroup"
    aria-label="Which rows to summarise"
  >
    <label class="check">
      <input type="radio" :name="groupId" :checked="!summary.period" @change="useAllRows" />Summarise all the
      rows
    </label>
    <label class="check">
      <input
        type="radio"
        :name="groupId"
        :checked="!!summary.period"
        @change="splitAtDate(summary.time)"
      />Take features from before a date, and the outcome from after it
    </label>
  </div>
  <template v-if="summary.period">
    <div class="dates gap-6 flex-none">
      <SelectField
        label="Date column"
        :model-value="summary.time"
        :choices="timeChoices"
        @update:model-value="splitAtDate"
      />
      <LabelledField label="Outcome starts on"><DateBox v-model="cutoff" max="9999-12-31" /></LabelledField>
      <LabelledField label="Outcome days">
        <NumberBox
          :model-value="summary.period.outcomeDays"
          :check="checkDays"
          @update:model-value="summary.period.outcomeDays = $event ?? 1"
        />
      </LabelledField>
      <LabelledField label="History days">
        <NumberBox
          :model-value="summary.period.historyDays"
          :check="checkDays"
          @update:model-value="summary.period.historyDays = $event ?? 1"
        />
      </LabelledField>
    </div>
    <label class="check small flex-none">
      <input v-model="moves" type="checkbox" />Move this date forward when later rows arrive
    </label>
    <MeasureList
      v-model="summary.period.outcomes"
      noun="outcome"
      label="The outcome, from that date on"
      :columns="table.columns"
      has-cutoff
      :taken-names="allNames"
      :faulty
    />
  </template>
  <MeasureList
    v-model="summary.measures"
    :noun="summary.period ? 'feature' : 'measure'"
    :label="summary.period ? 'The features, from before that date' : 'What to compute for each'"
    :columns="table.columns"
    :has-cutoff="!!summary.period"
    :taken-names="allNames"
    :faulty
  />
  <SelectField
    v-if="!summary.period && usesOrder"
    v-model="summary.time"
    class="flex-none"
    label="For First and Latest, order the rows by"
    :choices="timeChoices"
  />
</template>

<style scoped>
.dates {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 140px 90px 90px;
}
.dates :deep(.number-box) {
  width: 100%;
}
</style>

<script setup lang="ts">
// The fields of one step. The larger kinds have forms of their own.
import { computed } from 'vue'
import type { NewTable, StepRefusal, TableOutline } from '#contract/steps'
import type { Step } from '#core/steps/step'
import { describeCorrection } from '#presentation/steps'
import { namedChoices } from '../ui/choice'
import LabelledField from '../ui/LabelledField.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import SelectField from '../ui/SelectField.vue'
import ColumnList from './ColumnList.vue'
import EarlierForm from './EarlierForm.vue'
import FormulaField from './FormulaField.vue'
import JoinForm from './JoinForm.vue'
import SummaryFields from './SummaryFields.vue'

const props = defineProps<{
  place: { versionId: number; index: number | null }
  table: TableOutline
  /** The error in exactly what the form holds now, if it has one. */
  refusal: StepRefusal | null
  /** The name that a formula gets if none is typed. */
  defaultName: string
  statusId: string
}>()
defineEmits<{ submit: [] }>()
const step = defineModel<Step>({ required: true })
const newTable = defineModel<NewTable | undefined>('newTable')

const keepChoices = [
  { value: 'keep', label: 'Keep the rows' },
  { value: 'leave', label: 'Leave them out' }
]
const formulaProps = computed(() => ({
  columns: props.table.columns,
  errorSpan: props.refusal?.span ?? null,
  describedBy: props.statusId
}))
</script>

<template>
  <template v-if="step.kind === 'formula'">
    <LabelledField label="Name" class="flex-none">
      <input
        v-model="step.name"
        class="input"
        maxlength="200"
        :placeholder="defaultName"
        @keydown.enter.prevent="$emit('submit')"
      />
    </LabelledField>
    <FormulaField
      v-model="step.text"
      label="Formula"
      placeholder="[debt] / [net income]"
      v-bind="formulaProps"
      @submit="$emit('submit')"
    />
  </template>
  <template v-else-if="step.kind === 'where'">
    <div class="row flex-none">
      <SegmentedControl
        label="What to do with the rows"
        :model-value="step.keep ? 'keep' : 'leave'"
        :choices="keepChoices"
        @update:model-value="step.keep = $event === 'keep'"
      />
    </div>
    <FormulaField
      v-model="step.condition"
      label="Condition"
      placeholder="[amount] > 0"
      v-bind="formulaProps"
      @submit="$emit('submit')"
    />
  </template>
  <ColumnList
    v-else-if="step.kind === 'distinct'"
    v-model="step.columns"
    label="Keep only the first of the rows that are equal in"
    none="All the columns"
    :columns="table.columns"
  />
  <ColumnList
    v-else-if="step.kind === 'remove'"
    v-model="step.columns"
    label="Columns to remove"
    :columns="table.columns"
  />
  <template v-else-if="step.kind === 'rename'">
    <div v-for="(rename, index) in step.renames" :key="index" class="row flex-none">
      <SelectField
        v-model="rename.from"
        class="grow"
        label="Column"
        :choices="namedChoices(table.columns.map(({ name }) => name))"
      />
      <LabelledField class="grow" label="New name">
        <input v-model="rename.to" class="input" maxlength="200" @keydown.enter.prevent="$emit('submit')" />
      </LabelledField>
    </div>
  </template>
  <ul
    v-else-if="step.kind === 'correct'"
    class="corrections stack gap-4 flex-none scrolls"
    aria-label="Corrections"
  >
    <li v-for="(correction, index) in step.corrections" :key="index" class="row">
      <span class="grow breaks">{{ describeCorrection(correction) }}</span>
      <button
        class="link small"
        :aria-label="`Take back: ${describeCorrection(correction)}`"
        @click="step.corrections.splice(index, 1)"
      >
        Take back
      </button>
    </li>
  </ul>
  <template v-else-if="step.kind === 'summarise'">
    <ColumnList v-model="step.keys" label="One row per" :columns="table.columns" />
    <SummaryFields
      v-model="step.summary"
      :table
      :taken-names="step.keys"
      :faulty="refusal?.formula ?? null"
    />
  </template>
  <JoinForm
    v-else-if="step.kind === 'join'"
    v-model="step"
    v-model:new-table="newTable"
    :place
    :table
    :refusal
  />
  <EarlierForm v-else-if="step.kind === 'earlier'" v-model="step" :table />
</template>

<style scoped>
.corrections {
  max-height: 160px;
}
</style>

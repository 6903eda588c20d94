<script setup lang="ts">
// The dialog that adds or edits one row filter.
import { computed, reactive, ref, useId, watch } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { type Filter, type FilterTest, testsFor } from '#core/explore/filter'
import { findNamed } from '#core/named'
import { namedChoices } from '../ui/choice'
import DateBox from '../ui/DateBox.vue'
import LabelledField from '../ui/LabelledField.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectBox from '../ui/SelectBox.vue'
import { testLabels } from './filter-words'
import LevelPicker from '../ui/LevelPicker.vue'

const props = defineProps<{
  description: DatasetDescription
  start: Pick<Filter, 'column'> & Partial<Filter>
}>()
const emit = defineEmits<{ submit: [filter: Filter]; close: [] }>()

const formId = useId()
const rangeEnds = [
  ['from', 'From'],
  ['to', 'Up to and including']
] as const
const blank = { from: null as number | null, to: null as number | null, levels: [] as string[], text: '' }
/** The draft has the fields of every kind of test. Its `condition` is an index into `conditions`. */
const draft = reactive({ ...blank, ...props.start.test, column: props.start.column, condition: 0 })

const columnChoices = computed(() => namedChoices(props.description.columns.map(({ name }) => name)))
const type = computed(() => findNamed(props.description.columns, draft.column)?.type ?? 'text')
const decimalCommas = props.description.columns.some(({ decimalMark }) => decimalMark === ',')
const conditions = computed(() =>
  testsFor[type.value].flatMap((kind) => [
    { kind, label: testLabels[kind].plain, negated: false },
    { kind, label: testLabels[kind].negated, negated: true }
  ])
)
const condition = computed(() => conditions.value[draft.condition])

const startingCondition = conditions.value.findIndex(
  ({ kind, negated }) => kind === props.start.test?.kind && negated === props.start.negated
)
if (startingCondition >= 0) draft.condition = startingCondition
watch(
  () => draft.column,
  () => Object.assign(draft, blank, { condition: 0 }),
  { flush: 'sync' }
)

/** The test that the form describes, or an error message if the form is incomplete. */
const test = computed((): FilterTest | string => {
  const { kind } = condition.value
  const { from, to, levels, text } = draft
  if (kind === 'missing') return { kind }
  if (kind === 'among') return levels.length > 0 ? { kind, levels: [...levels] } : 'Tick at least one value.'
  if (kind === 'contains') return text ? { kind, text } : 'Type the text to look for.'
  if (from === null && to === null) return 'Give at least one end of the range.'
  if (from !== null && to !== null && from > to) return 'The range starts after it ends. Swap its ends.'
  return { kind, from, to }
})
const hasSubmitted = ref(false)

function submit(event: Event): void {
  const invalidField = (event.target as HTMLFormElement).querySelector('[aria-invalid="true"]')
  if (invalidField) return
  hasSubmitted.value = true
  if (typeof test.value === 'string') return
  emit('submit', { column: draft.column, test: test.value, negated: condition.value.negated })
  emit('close')
}
</script>

<template>
  <ModalDialog title="Keep the rows where" dismiss="Cancel" @close="$emit('close')">
    <form :id="formId" class="stack" @submit.prevent="submit">
      <div class="row">
        <SelectBox v-model="draft.column" class="grow" label="Column" :choices="columnChoices" />
        <SelectBox
          v-model="draft.condition"
          label="Condition"
          :choices="conditions.map(({ label }, value) => ({ label, value }))"
        />
      </div>
      <div v-if="condition.kind === 'between'" :key="draft.column" class="row ends top">
        <LabelledField v-for="[end, label] in rangeEnds" :key="end" class="grow" :label="label">
          <DateBox v-if="type === 'date'" v-model="draft[end]" max="9999-12-31" />
          <NumberBox v-else v-model="draft[end]" placeholder="any" :decimal-commas />
        </LabelledField>
      </div>
      <LevelPicker
        v-else-if="condition.kind === 'among'"
        :key="`levels of ${draft.column}`"
        v-model="draft.levels"
        :version-id="description.versionId"
        :column="draft.column"
      />
      <input
        v-else-if="condition.kind === 'contains'"
        v-model="draft.text"
        class="input"
        maxlength="1000"
        aria-label="Text"
        placeholder="Text, in any case"
      />
      <!-- This line is always present, so that the buttons do not move when an error appears. -->
      <p class="small bad" role="alert">{{ hasSubmitted && typeof test === 'string' ? test : '\u00a0' }}</p>
    </form>
    <template #actions>
      <button class="button primary" :form="formId">Apply filter</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.ends :deep(.input) {
  width: 100%;
}
</style>

<script setup lang="ts">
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
import { testWords } from './filter-words'
import LevelPicker from '../ui/LevelPicker.vue'

const props = defineProps<{
  description: DatasetDescription
  start: Pick<Filter, 'column'> & Partial<Filter>
}>()
const emit = defineEmits<{ submit: [filter: Filter]; close: [] }>()

const formId = useId()
const ends = [
  ['from', 'From'],
  ['to', 'Up to and including']
] as const
const blank = { from: null as number | null, to: null as number | null, levels: [] as string[], text: '' }
const draft = reactive({ ...blank, ...props.start.test, column: props.start.column, condition: 0 })

const names = computed(() => namedChoices(props.description.columns.map(({ name }) => name)))
const type = computed(() => findNamed(props.description.columns, draft.column)?.type ?? 'text')
const conditions = computed(() =>
  testsFor[type.value].flatMap((kind) =>
    testWords[kind].map((label, index) => ({ kind, label, negated: index === 1 }))
  )
)
const condition = computed(() => conditions.value[draft.condition])

draft.condition = Math.max(
  0,
  conditions.value.findIndex(
    ({ kind, negated }) => kind === props.start.test?.kind && negated === props.start.negated
  )
)
watch(
  () => draft.column,
  () => Object.assign(draft, blank, { condition: 0 }),
  { flush: 'sync' }
)

/** The test as it stands, or what it still lacks. */
const test = computed((): FilterTest | string => {
  const { kind } = condition.value
  const { from, to, levels, text } = draft
  if (kind === 'gap') return { kind }
  if (kind === 'among') return levels.length > 0 ? { kind, levels: [...levels] } : 'Tick at least one value.'
  if (kind === 'contains') return text ? { kind, text } : 'Type the text to look for.'
  if (from === null && to === null) return 'Give at least one end of the range.'
  return from !== null && to !== null && from > to
    ? 'The range starts after it ends. Swap its ends.'
    : { kind, from, to }
})
const tried = ref(false)

function submit(event: Event): void {
  if ((event.target as HTMLFormElement).querySelector('[aria-invalid="true"]')) return
  tried.value = true
  if (typeof test.value === 'string') return
  emit('submit', { column: draft.column, test: test.value, negated: condition.value.negated })
  emit('close')
}
</script>

<template>
  <ModalDialog title="Keep the rows where" dismiss="Cancel" @close="$emit('close')">
    <form :id="formId" class="stack" @submit.prevent="submit">
      <div class="row">
        <SelectBox v-model="draft.column" class="grow" label="Column" :choices="names" />
        <SelectBox
          v-model="draft.condition"
          label="Condition"
          :choices="conditions.map(({ label }, value) => ({ label, value }))"
        />
      </div>
      <div v-if="condition.kind === 'between'" :key="draft.column" class="row ends top">
        <LabelledField v-for="[end, label] in ends" :key="end" class="grow" :label="label">
          <DateBox v-if="type === 'date'" v-model="draft[end]" max="9999-12-31" />
          <NumberBox v-else v-model="draft[end]" placeholder="any" />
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
      <!-- It always takes its line, so that the buttons never move. -->
      <p class="small bad" role="alert">{{ tried && typeof test === 'string' ? test : '\u00a0' }}</p>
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

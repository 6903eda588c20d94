<script setup lang="ts">
// Edits a list of measures. Each is chosen in words, or written as a formula.
import { computed, reactive, useId } from 'vue'
import type { ColumnDescription } from '#contract/library'
import { findNamed } from '#core/named'
import { unusedName } from '#core/phrases'
import type { Formula } from '#core/table/table'
import { formOfMeasure, type MeasureFormName, measureForms, measureOf } from '#presentation/measures'
import { type Choice, namedChoices } from '../ui/choice'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{
  /** "measure", "feature" or "outcome". */
  noun: string
  label: string
  columns: ColumnDescription[]
  hasCutoff: boolean
  /** The names that a new measure must avoid. */
  takenNames: string[]
  /** The name of the measure that has an error. */
  faulty: string | null
}>()
const measures = defineModel<Formula[]>({ required: true })

const labelId = useId()
/** The measures that the user has asked to see as formulas. */
const written = reactive(new Set<Formula>())

const columnsFor = (form: MeasureFormName): string[] =>
  props.columns.filter(({ type }) => measureForms[form].types.includes(type)).map(({ name }) => name)

const formChoices = computed((): Choice<MeasureFormName | null>[] => {
  const forms = (Object.keys(measureForms) as MeasureFormName[]).filter((form) => {
    const { types, needsCutoff } = measureForms[form]
    return (props.hasCutoff || !needsCutoff) && (types.length === 0 || columnsFor(form).length > 0)
  })
  return [
    ...forms.map((value) => ({ value, label: measureForms[value].label })),
    { value: null, label: 'Formula' }
  ]
})

const lines = computed(() =>
  measures.value.map((measure) => {
    const known = written.has(measure) ? null : formOfMeasure(measure.text)
    const isOffered = formChoices.value.some(({ value }) => value === known?.form)
    const hasColumn =
      known && (measureForms[known.form].types.length === 0 || columnsFor(known.form).includes(known.column))
    return { measure, known: isOffered && hasColumn ? known : null }
  })
)

/** A name that the user has not changed follows the measure. */
function choose(measure: Formula, form: MeasureFormName | null, wantedColumn = ''): void {
  if (form === null) {
    written.add(measure)
    return
  }
  written.delete(measure)
  const old = formOfMeasure(measure.text)
  const columns = columnsFor(form)
  const { name, text } = measureOf(form, findNamed(columns, wantedColumn) ?? columns.at(-1))
  const hasUsualName = old && measure.name.replace(/ \(\d+\)$/, '') === measureOf(old.form, old.column).name
  const otherNames = props.takenNames.filter((other) => other !== measure.name)
  if (hasUsualName) measure.name = unusedName(name, otherNames)
  measure.text = text
}

function add(): void {
  const { name, text } = measureOf('rows')
  measures.value = [...measures.value, { name: unusedName(name, props.takenNames), text }]
}
</script>

<template>
  <div class="stack gap-4 flex-none" role="group" :aria-labelledby="labelId">
    <span :id="labelId" class="small muted">{{ label }}</span>
    <div v-for="({ measure, known }, index) in lines" :key="index" class="line gap-6">
      <SelectBox
        :label="`Kind of ${noun} ${index + 1}`"
        :model-value="known?.form ?? null"
        :choices="formChoices"
        @update:model-value="choose(measure, $event, known?.column)"
      />
      <input
        v-if="!known"
        v-model="measure.text"
        class="input"
        spellcheck="false"
        :aria-label="`Formula of ${noun} ${index + 1}`"
        :aria-invalid="faulty === measure.name"
      />
      <SelectBox
        v-else-if="measureForms[known.form].types.length > 0"
        :label="`Column of ${noun} ${index + 1}`"
        :model-value="known.column"
        :choices="namedChoices(columnsFor(known.form))"
        @update:model-value="choose(measure, known.form, $event)"
      />
      <span v-else />
      <input
        v-model="measure.name"
        class="input"
        maxlength="200"
        :aria-label="`Name of ${noun} ${index + 1}`"
      />
      <button
        class="remove muted"
        :aria-label="`Remove ${measure.name}`"
        @click="measures = measures.toSpliced(index, 1)"
      >
        ×
      </button>
    </div>
    <div class="row">
      <button class="link small" @click="add">Add another {{ noun }}</button>
    </div>
  </div>
</template>

<style scoped>
.line {
  display: grid;
  grid-template-columns: minmax(0, 1.1fr) minmax(0, 1fr) minmax(0, 1fr) 24px;
}
.remove {
  font-size: 15px;
}
</style>

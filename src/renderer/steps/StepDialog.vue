<script setup lang="ts">
// This dialog adds or changes one step, and shows its effect while it is being edited.
import { computed, ref, shallowRef, useId, watch } from 'vue'
import type { DatasetDescription } from '#contract/library'
import type { NewTable, StepSample as Sample } from '#contract/steps'
import { counted, quoted, unusedName } from '#core/phrases'
import { renamesBetweenNames } from '#core/steps/follow-renames'
import { namesMadeBy, type Step } from '#core/steps/step'
import type { Rename } from '#core/table/read-options'
import { describeEffectInFull, describeStepNote } from '#presentation/steps'
import { call, withoutProxies } from '../bridge/client'
import { useQuery } from '../bridge/use-request'
import { useFit } from '../model-state/use-fit'
import { useDataset } from '../state/dataset'
import FailureNotice from '../ui/FailureNotice.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import ProgressLine from '../ui/ProgressLine.vue'
import { editSteps } from './edit-steps'
import { type DialogKind, newStep, whatIsLacking } from './new-step'
import { formulaExamples, stepTitles } from './step-titles'
import StepForm from './StepForm.vue'
import StepSample from './StepSample.vue'

/** `index` names the step to change. Without it, one is added, which may start from a `column`. */
const props = defineProps<{
  description: DatasetDescription
  kind: DialogKind
  index: number | null
  column?: string
}>()
const emit = defineEmits<{ close: [] }>()

const dataset = useDataset()
const fit = useFit()
const statusId = useId()
const place = { versionId: props.description.versionId, index: props.index }
const original = props.index === null ? null : props.description.steps[props.index]
const isLarge = props.kind === 'summarise' || props.kind === 'join' || props.kind === 'earlier'

const draft = ref<Step | null>(original && (withoutProxies(original) as Step))
const newTable = shallowRef<NewTable>()
const input = useQuery('steps.input', () => place, {
  onResult(outline) {
    draft.value ??= newStep(
      props.kind,
      outline,
      props.column ?? (props.kind === 'earlier' ? (fit.settings?.target ?? null) : null)
    )
  }
})

const defaultName = unusedName(
  'new column',
  props.description.columns.map(({ name }) => name)
)
/** A plain copy of the draft. It reads every field, and so is made again after an edit at any depth. */
const step = computed((): Step | null => {
  const copy: Step | null = JSON.parse(JSON.stringify(draft.value))
  return copy?.kind === 'formula' ? { ...copy, name: copy.name.trim() || defaultName } : copy
})
const lacking = computed(() => (step.value ? whatIsLacking(step.value) : 'Reading the table…'))
const request = computed(() =>
  step.value && !lacking.value ? { ...place, step: step.value, newTable: newTable.value } : undefined
)

/** The last sample that worked. It stays visible, dimmed, while the step has an error. */
const sample = shallowRef<Sample | null>(null)
const preview = useQuery('steps.preview', () => request.value)
watch(
  () => preview.value,
  (result) => {
    if (!result || 'effect' in result) sample.value = result
  }
)
const refusal = computed(() => (preview.value && 'refusal' in preview.value ? preview.value : null))
/** An error's place is valid only for the text that it was found in. */
const currentRefusal = computed(() =>
  JSON.stringify(preview.answer?.asked) === JSON.stringify(request.value) ? refusal.value : null
)

function describeResult({ effect, columns, isPartial }: Sample): string {
  const made = columns.at(-1)
  if (props.kind !== 'formula' || !made) return describeEffectInFull(effect)
  const missing = made.missing > 0 ? counted(made.missing, 'missing value') : 'no missing values'
  const rows = `${isPartial ? 'the first ' : ''}${counted(effect.rowsAfter, 'row')}`
  return `The result is ${made.type === 'text' ? 'text' : `a ${made.type}`}, with ${missing} in ${rows}.`
}

const statusLines = computed((): { text: string; tone: string }[] => {
  if (refusal.value) {
    const { formula, refusal: message } = refusal.value
    return [{ text: isLarge && formula ? `In ${quoted(formula)}: ${message}` : message, tone: 'bad' }]
  }
  if (lacking.value || !sample.value) return [{ text: lacking.value ?? '', tone: 'muted' }]
  const notes = sample.value.effect.notes.map(describeStepNote)
  return [
    { text: describeResult(sample.value), tone: isLarge ? '' : 'muted' },
    ...notes.map(({ message, isWarning }) => ({ text: message, tone: isWarning ? 'warn' : 'muted' }))
  ]
})

function renamesBy(edited: Step): Rename[] {
  if (original) return renamesBetweenNames(namesMadeBy(original), namesMadeBy(edited))
  return edited.kind === 'rename' ? edited.renames : []
}

let isSubmitting = false
async function submit(): Promise<void> {
  if (isSubmitting || !request.value || document.querySelector('dialog .number-box[aria-invalid="true"]'))
    return
  isSubmitting = true
  // The visible preview may be out of date, and the dialog must not close on a step with an error.
  const checked = request.value
  const result = await call('steps.preview', checked).finally(() => {
    isSubmitting = false
  })
  if ('refusal' in result) return
  const what = checked.step.kind === 'formula' ? `the column ${quoted(checked.step.name)}` : 'the step'
  void editSteps(dataset.value, {
    versionId: place.versionId,
    edit: { type: 'put', index: place.index, step: checked.step, newTable: checked.newTable },
    doing: `${original ? 'Changing' : 'Adding'} ${what}`,
    done: `${original ? 'Changed' : 'Added'} ${what}`,
    renames: renamesBy(checked.step)
  })
  emit('close')
}

const title = original?.kind === 'formula' ? `Formula for ${original.name}` : stepTitles[props.kind]
const actionLabels = props.kind === 'formula' ? ['Add column', 'Save formula'] : ['Add step', 'Save step']
</script>

<template>
  <ModalDialog
    help="reference/steps#the-steps"
    :title
    :size="isLarge ? 'large' : 'medium'"
    dismiss="Cancel"
    @close="$emit('close')"
  >
    <FailureNotice :failure="input.failure" @retry="input.retry" />
    <div class="grow" :class="isLarge ? 'side-by-side' : 'stack'">
      <div class="stack" :class="isLarge ? 'fields scrolls' : 'flex-none'">
        <StepForm
          v-if="draft && input.value"
          v-model="draft"
          v-model:new-table="newTable"
          :place
          :table="input.value"
          :refusal="currentRefusal"
          :default-name
          :status-id
          @submit="submit"
        />
      </div>
      <div class="stack" :aria-busy="preview.busy">
        <div
          :id="statusId"
          class="status stack gap-4 breaks flex-none"
          :class="{ small: !isLarge }"
          role="status"
        >
          <p v-for="({ text, tone }, line) in statusLines" :key="line" :class="tone">{{ text }}</p>
        </div>
        <FailureNotice :failure="preview.failure" @retry="preview.retry" />
        <div class="sample stack" :class="isLarge ? 'grow' : 'flex-none'">
          <StepSample v-if="sample" :class="{ stale: refusal }" :sample />
          <dl v-else-if="kind === 'formula'" class="examples small" aria-label="Examples">
            <template v-for="[example, meaning] in formulaExamples" :key="example">
              <dt>{{ example }}</dt>
              <dd class="muted">{{ meaning }}</dd>
            </template>
          </dl>
        </div>
      </div>
    </div>
    <template #actions>
      <ProgressLine v-if="input.slow || preview.slow" :request="input.slow ? input : preview" />
      <button class="button primary" :disabled="!request || !!currentRefusal" @click="submit">
        {{ actionLabels[original ? 1 : 0] }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.side-by-side {
  display: grid;
  grid-template: minmax(0, 1fr) / minmax(0, 520px) minmax(0, 1fr);
  gap: 20px;
}
.fields {
  gap: 12px;
  margin: -3px;
  padding: 3px 6px 3px 3px;
}
.status {
  min-height: 2lh;
}
.sample.flex-none {
  height: 256px;
}
.examples {
  display: grid;
  grid-template-columns: auto 1fr;
  gap: 6px 24px;
}
</style>

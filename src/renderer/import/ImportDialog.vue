<script setup lang="ts">
// Shows how a file will be read, lets the user change any of it, and imports it.
import { computed, watch } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { Input } from '#contract/index'
import { counted, formatCount, unusedName } from '#core/phrases'
import { NO_TARGET } from '#presentation/settings'
import { useQuery, useRequest } from '../bridge/use-request'
import { useLibrary } from '../state/library'
import { namedChoices, useChoice, type Choice } from '../ui/choice'
import FailureNotice from '../ui/FailureNotice.vue'
import LabelledField from '../ui/LabelledField.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import ProgressLine from '../ui/ProgressLine.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectField from '../ui/SelectField.vue'
import PreviewTable from './PreviewTable.vue'
import ReadChoices from './ReadChoices.vue'
import ReadingWarnings from './ReadingWarnings.vue'
import { useReadChoices } from './use-read-choices'

const props = defineProps<{ file: ChosenFile }>()
const emit = defineEmits<{ close: [] }>()

const library = useLibrary()
const { options, canUndo, change, undo, reset } = useReadChoices()
const preview = useQuery('import.preview', () => ({ file: props.file.handle, options: options.value }))
const importing = useRequest('dataset.import', {
  onResult: ({ id }) => {
    library.open(id).then(() => emit('close'))
  }
})
watch(options, () => importing.clear())

/** Leaves room for a suffix such as " (2)" within the maximum length of a name. */
const LONGEST_SUGGESTED_NAME = 240
const FILE_ENDING = /(\.[a-z]\w{0,3}|\.parquet|\.libsvm)?(\.gz|\.zip)?$/i

const withoutEnding = (fileName: string): string => fileName.replace(FILE_ENDING, '') || fileName

const suggestedName = computed(() => {
  const { sheets = [], sheet = null } = preview.value?.detected ?? {}
  let suggestion = withoutEnding(props.file.name)
  if (sheet && sheets.length > 1) suggestion += ` · ${withoutEnding(sheet)}`
  const taken = library.datasets.map((dataset) => dataset.name)
  return unusedName(suggestion.slice(0, LONGEST_SUGGESTED_NAME), taken)
})
const name = useChoice<string>((typed) => typed ?? suggestedName.value)

const targets = computed(
  () => preview.value?.columns.filter(({ type }) => type !== 'date').map(({ name }) => name) ?? []
)
/** The target column's name. False if there is nothing to predict, and '' until the preview suggests a target. */
const target = useChoice<string | false>((chosen) => {
  const isValid = chosen === false || (chosen !== null && targets.value.includes(chosen))
  return isValid ? chosen : (preview.value?.target ?? '')
})
const targetChoices = computed((): Choice<string | false>[] => [
  ...namedChoices(targets.value),
  { value: false, label: NO_TARGET }
])

/** The error codes that no read option can fix. */
const PERMANENT_FAILURE = /^(unsupported-format|damaged-file|empty-file|not-a-file|file-)/
const unreadable = computed(
  () => !preview.value && !canUndo.value && PERMANENT_FAILURE.test(preview.failure?.code ?? '')
)
const working = computed(() => importing.busy || importing.value !== null)

const summary = computed(() => {
  if (!preview.value) return 'Reading…'
  const { rowCount, estimatedRows, columns, rows, warnings } = preview.value
  const length = estimatedRows === null ? counted(rowCount, 'row') : `About ${counted(estimatedRows, 'row')}`
  const parts = [`${length}, ${counted(columns.length, 'column')}`]
  if (rows.length < rowCount) parts.push(`the first ${formatCount(rows.length)} rows are shown`)
  if (warnings.length > 0) parts.push(`${counted(warnings.length, 'note')} below`)
  return parts.join(' · ')
})

function targetChoice(): Input<'dataset.import'>['choice'] {
  if (target.value === false) return { target: '', task: 'outliers' }
  return target.value ? { target: target.value, task: null } : undefined
}

function start(): void {
  if (working.value || preview.failure) return
  name.value = name.value.trim() || suggestedName.value
  void importing.run({
    file: props.file.handle,
    name: name.value,
    options: options.value,
    choice: targetChoice()
  })
}
</script>

<template>
  <ModalDialog :title="`Import ${file.name}`" :size="unreadable ? 'small' : 'large'" @close="$emit('close')">
    <FailureNotice v-if="unreadable" :failure="preview.failure" />
    <div v-else class="panes row stretch gap-12 grow" :inert="working">
      <div class="stack choices flex-none scrolls" role="group" aria-label="How to read the file">
        <LabelledField label="Name">
          <input
            v-model="name"
            class="input"
            maxlength="255"
            :placeholder="suggestedName"
            @keydown.enter.prevent="start"
          />
        </LabelledField>
        <SelectField v-if="target !== ''" v-model="target" label="What to predict" :choices="targetChoices" />
        <ReadChoices :options="options" :preview="preview.value" @change="change" />
      </div>
      <div class="stack grow">
        <div class="row gap-14">
          <h3 class="figures truncate" aria-live="polite">
            {{ preview.failure ? 'The file cannot be read this way' : summary }}
          </h3>
          <button v-if="canUndo" class="link push" @click="undo">Undo the last change</button>
          <button v-if="Object.keys(options).length > 0" class="link" @click="reset">
            Read it as detected
          </button>
        </div>
        <p v-if="!preview.failure && preview.value?.estimatedRows" class="muted small">
          This preview is based on the first {{ counted(preview.value.rowCount, 'row') }}. The import decides
          from all of them, and the Data tab then says what it found.
        </p>
        <FailureNotice :failure="preview.failure ?? importing.failure" @remedy="change" />
        <RequestFrame v-if="!preview.failure" :request="preview">
          <div v-if="preview.value" class="stack grow">
            <PreviewTable class="grow" :preview="preview.value" :options="options" @change="change" />
            <ReadingWarnings class="notes" :warnings="preview.value.warnings" @remedy="change" />
          </div>
        </RequestFrame>
      </div>
    </div>
    <template #actions>
      <ProgressLine v-if="importing.slow" :request="importing" />
      <template v-else>
        <span v-if="importing.cancelled" class="muted small" role="status"
          >The import was cancelled, and nothing was kept.</span
        >
        <button class="button" @click="$emit('close')">{{ unreadable ? 'Close' : 'Cancel' }}</button>
      </template>
      <button
        v-if="!unreadable"
        class="button primary"
        autofocus
        :disabled="working || preview.failure !== null"
        @click="start"
      >
        Import
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.panes[inert] {
  opacity: 0.6;
}
.choices {
  width: 246px;
  margin: -3px;
  padding: 3px 9px 3px 3px;
}
.notes {
  max-height: 36%;
}
</style>

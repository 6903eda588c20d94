<script setup lang="ts">
// Shows how a file will be read, lets the user change any of it, and imports it. Several files are stacked.
import { computed, watch } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { Input } from '#contract/index'
import { counted, formatCount, unusedName } from '#core/phrases'
import { FILE_COLUMN_NAME } from '#core/steps/assemble'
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
import PartList from './PartList.vue'
import PreviewTable from './PreviewTable.vue'
import ReadChoices from './ReadChoices.vue'
import ReadingWarnings from './ReadingWarnings.vue'
import { useImportParts } from './use-import-parts'
import { useReadChoices } from './use-read-choices'

const props = defineProps<{ files: ChosenFile[] }>()
/** `leftOver` are the files that are still to be imported, each by itself. */
const emit = defineEmits<{ close: [leftOver: ChosenFile[]] }>()

const library = useLibrary()
const { options, canUndo, change, undo, reset } = useReadChoices()
const parts = useImportParts(props.files)
const fileNoun = computed(() =>
  props.files.length === 1 && preview.value?.detected.format === 'xlsx' ? 'sheet' : 'file'
)
const source = computed(() => ({
  parts: parts.chosen,
  options: parts.isStack ? { ...options.value, sheet: undefined } : options.value,
  fileColumn: parts.isStack && parts.namesFiles ? FILE_COLUMN_NAME : null
}))
const preview = useQuery('import.preview', () => (parts.chosen.length > 0 ? source.value : undefined))
const importing = useRequest('dataset.import', {
  onResult: ({ id }) => {
    library.open(id).then(() => emit('close', parts.leftOver))
  }
})
watch(options, () => importing.clear())

/** Leaves room for a suffix such as " (2)" within the maximum length of a name. */
const LONGEST_SUGGESTED_NAME = 240
const FILE_ENDING = /(\.[a-z]\w{0,3}|\.parquet|\.libsvm)?(\.gz|\.zip)?$/i

const withoutEnding = (fileName: string): string => fileName.replace(FILE_ENDING, '') || fileName

/** Several files are named after their folder, or after the start that their names share. */
function nameOfFiles(): string {
  const chosen = props.files.filter(({ handle }) => parts.chosen.some(({ file }) => file === handle))
  const [first = props.files[0], ...others] = chosen
  if (others.length === 0) return withoutEnding(first.name)
  const sharedLength = [...first.name].findIndex((character, at) =>
    others.some(({ name }) => [...name][at] !== character)
  )
  const sharedStart = [...first.name]
    .slice(0, sharedLength)
    .join('')
    .replace(/[^\p{L}]+$/u, '')
  return first.folder ?? (sharedStart || withoutEnding(first.name))
}

const title = computed(
  () => `Import ${props.files.length > 1 ? counted(props.files.length, 'file') : props.files[0].name}`
)
const hasSheets = computed(
  () => parts.allSheets || (props.files.length === 1 && (preview.value?.detected.sheets.length ?? 0) > 1)
)

const suggestedName = computed(() => {
  const { sheets = [], sheet = null } = preview.value?.detected ?? {}
  let suggestion = nameOfFiles()
  if (sheet && sheets.length > 1 && !parts.isStack) suggestion += ` · ${withoutEnding(sheet)}`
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
  () =>
    !parts.isStack && !preview.value && !canUndo.value && PERMANENT_FAILURE.test(preview.failure?.code ?? '')
)
const working = computed(() => importing.busy || importing.value !== null)

const canImport = computed(() => !working.value && !preview.failure && parts.chosen.length > 0)

const summary = computed(() => {
  if (!preview.value)
    return parts.listing.value && parts.chosen.length === 0 ? 'Nothing is ticked' : 'Reading…'
  const { rowCount, estimatedRows, columns, rows, warnings } = preview.value
  const length = estimatedRows === null ? counted(rowCount, 'row') : `About ${counted(estimatedRows, 'row')}`
  const phrases = [`${length}, ${counted(columns.length, 'column')}`]
  if (rows.length < rowCount) phrases.push(`the first ${formatCount(rows.length)} rows are shown`)
  if (warnings.length > 0) phrases.push(`${counted(warnings.length, 'note')} below`)
  return phrases.join(' · ')
})

function targetChoice(): Input<'dataset.import'>['choice'] {
  if (target.value === false) return { target: '', task: 'outliers' }
  return target.value ? { target: target.value, task: null } : undefined
}

function start(): void {
  if (!canImport.value) return
  name.value = name.value.trim() || suggestedName.value
  void importing.run({ ...source.value, name: name.value, choice: targetChoice() })
}
</script>

<template>
  <ModalDialog
    help="reference/import"
    :title
    :size="unreadable ? 'small' : 'large'"
    @close="$emit('close', [])"
  >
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
        <label v-if="hasSheets" class="check">
          <input v-model="parts.allSheets" type="checkbox" />Stack all the {{ fileNoun }}s
        </label>
        <template v-if="parts.isStack">
          <PartList :parts :noun="fileNoun" />
          <label class="check"
            ><input v-model="parts.namesFiles" type="checkbox" />Name each row’s {{ fileNoun }} in a
            column</label
          >
          <div v-if="files.length > 1" class="row">
            <button class="link small" @click="$emit('close', files)">Import them one by one instead</button>
          </div>
        </template>
        <ReadChoices :options="options" :preview="preview.value" :is-stack="parts.isStack" @change="change" />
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
        <FailureNotice
          :failure="parts.listing.failure ?? preview.failure ?? importing.failure"
          @remedy="change"
        />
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
        <button class="button" @click="$emit('close', [])">{{ unreadable ? 'Close' : 'Cancel' }}</button>
      </template>
      <button v-if="!unreadable" class="button primary" autofocus :disabled="!canImport" @click="start">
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

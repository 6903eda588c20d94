<script setup lang="ts">
// Previews an update of a dataset from a file, and lets the user choose to add, merge or replace rows.
import { computed, shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { DatasetSummary } from '#contract/library'
import { findNamed } from '#core/named'
import { counted, quoted, quotedList } from '#core/phrases'
import type { ColumnMapping } from '#core/predict/match-columns'
import type { Rename } from '#core/table/read-options'
import { adviseUpdate, type UpdateMode } from '#core/update/modes'
import {
  describeLevelChanges,
  describeRowChanges,
  describeUpdateModes,
  describeUpdateWarning
} from '#presentation/changes'
import { describeDrift } from '#presentation/predictions'
import { useQuery } from '../bridge/use-request'
import ReadingWarnings from '../import/ReadingWarnings.vue'
import { useReadChoices } from '../import/use-read-choices'
import { useChoice } from '../ui/choice'
import FailureNotice from '../ui/FailureNotice.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import NoticeBox from '../ui/NoticeBox.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectField from '../ui/SelectField.vue'
import ColumnChanges from './ColumnChanges.vue'
import { applyUpdate } from './update-dataset'

const MAX_LISTED = 8

const props = defineProps<{ dataset: DatasetSummary; files: ChosenFile[]; known: Rename[] }>()
const emit = defineEmits<{ close: [] }>()

const reading = useReadChoices()
const renames = shallowRef(props.known)
/** The index of the dataset's table that the files belong to. Null leaves it to their columns. */
const chosenTable = shallowRef<number | null>(null)
const input = computed(() => ({
  datasetId: props.dataset.id,
  files: props.files.map(({ handle }) => handle),
  table: chosenTable.value,
  options: { ...reading.options.value, renames: renames.value }
}))
const preview = useQuery('update.preview', () => input.value)

const tableChoices = computed(() => preview.value?.tableNames.map((label, value) => ({ label, value })) ?? [])
const filesName = props.files.length === 1 ? props.files[0].name : counted(props.files.length, 'file')
const lackedWarning = computed(() => {
  const [first, ...others] = preview.value?.lackedColumns ?? []
  if (!first) return null
  const more = others.length > 0 ? ` The steps also need ${quotedList(others.map(({ name }) => name))}.` : ''
  return `Step ${first.step + 1} needs the column ${quoted(first.name)}, which the new rows lack.${more} If it has another name now, pair it below.`
})

const advice = computed(() => preview.value && adviseUpdate(preview.value))
const warning = computed(() =>
  preview.value && advice.value?.warning ? describeUpdateWarning(advice.value.warning, preview.value) : null
)
const modes = computed(() => (preview.value ? describeUpdateModes(preview.value.rows) : []))
/** If no mode is clearly safe, this is null until the user chooses one. */
const mode = useChoice<UpdateMode | null>((chosen) => {
  if (modes.value.some((offered) => offered.mode === chosen)) return chosen
  return lackedWarning.value ? null : (advice.value?.mode ?? null)
})
const obstacle = computed(() => (mode.value && preview.value ? preview.value.obstacles[mode.value] : null))

const sections = computed(() => [
  {
    title: 'Levels',
    lines: preview.value?.levels.map((change) => [change.column, describeLevelChanges(change)]) ?? []
  },
  {
    title: 'Shifted distributions',
    lines: preview.value?.drift.map((drift) => [drift.column, describeDrift(drift, 'the dataset')]) ?? []
  }
])

/** Adds column pairs, replacing any earlier pair for the same dataset column or the same file column. */
function pair(pairs: ColumnMapping): void {
  const pairedColumns = new Set(pairs.map(({ column }) => column))
  const added = pairs.flatMap(({ name, column }) => (column === null ? [] : [{ from: column, to: name }]))
  const kept = renames.value.filter(({ from, to }) => !findNamed(pairs, to) && !pairedColumns.has(from))
  renames.value = [...added, ...kept]
}

function update(): void {
  if (!mode.value) return
  const made = preview.value?.renames ?? []
  const undone = props.known.filter((known) => !renames.value.includes(known))
  void applyUpdate(
    props.dataset,
    { ...input.value, table: preview.value?.table, mode: mode.value },
    { made, undone }
  )
  emit('close')
}
</script>

<template>
  <ModalDialog
    help="reference/recipes#update-from-a-file"
    :title="`Update ${dataset.name} from ${filesName}`"
    size="medium"
    dismiss="Cancel"
    @close="$emit('close')"
  >
    <FailureNotice
      v-if="preview.failure"
      :failure="preview.failure"
      @remedy="reading.change"
      @retry="preview.retry"
    />
    <RequestFrame v-else class="room" :request="preview">
      <div v-if="preview.value" class="stack gap-14 breaks">
        <SelectField
          v-if="tableChoices.length > 1"
          label="These are rows of"
          :model-value="preview.value.table"
          :choices="tableChoices"
          @update:model-value="chosenTable = $event"
        />
        <NoticeBox v-if="lackedWarning" :message="lackedWarning" />
        <section class="stack gap-6" aria-label="Rows">
          <h3>Rows</h3>
          <NoticeBox v-if="warning" :message="warning" />
          <p>{{ describeRowChanges(preview.value.rows) }}</p>
          <label v-for="{ mode: value, label, effect } in modes" :key="value" class="check">
            <input
              v-model="mode"
              type="radio"
              name="mode"
              :value
              :aria-label="label"
              :aria-description="effect"
            />
            <span>{{ label }} <span class="effect small muted">{{ effect }}</span></span>
          </label>
          <NoticeBox v-if="obstacle" class="small" tone="error" :message="obstacle" />
        </section>
        <ColumnChanges :preview="preview.value" :mode @pair="pair" />
        <section v-for="{ title, lines } in sections" :key="title" class="stack gap-4" :aria-label="title">
          <h3>{{ title }}<span v-if="lines.length === 0" class="muted"> · no change</span></h3>
          <p v-for="[column, words] in lines.slice(0, MAX_LISTED)" :key="column">
            <b>{{ column }}</b> · {{ words }}
          </p>
          <p v-if="lines.length > MAX_LISTED" class="muted">
            and {{ counted(lines.length - MAX_LISTED, 'more column') }}
          </p>
        </section>
        <ReadingWarnings :warnings="preview.value.warnings" @remedy="reading.change" />
      </div>
    </RequestFrame>
    <template #actions>
      <button v-if="reading.canUndo.value" class="button" @click="reading.undo">Undo the last change</button>
      <button
        class="button primary"
        :disabled="!preview.value || preview.busy || !!preview.failure || !mode || !!obstacle"
        @click="update"
      >
        Update
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.effect {
  display: block;
}
.room {
  flex: none;
  min-height: 200px;
}
</style>

<script setup lang="ts">
// Edits a join: the other table, the key, and either the columns to add or a summary of its rows.
import { computed } from 'vue'
import type { NewTable, StepRefusal, TableOutline } from '#contract/steps'
import { without } from '#core/named'
import { counted, quoted } from '#core/phrases'
import type { StepOf } from '#core/steps/step'
import { call } from '../bridge/client'
import { useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import { useLibrary } from '../state/library'
import { namedChoices, orNone } from '../ui/choice'
import FailureNotice from '../ui/FailureNotice.vue'
import NoticeBox from '../ui/NoticeBox.vue'
import ProgressLine from '../ui/ProgressLine.vue'
import SelectBox from '../ui/SelectBox.vue'
import ColumnList from './ColumnList.vue'
import { usualSummary } from './new-step'
import SummaryFields from './SummaryFields.vue'

const props = defineProps<{
  place: { versionId: number; index: number | null }
  table: TableOutline
  refusal: StepRefusal | null
}>()
const step = defineModel<StepOf<'join'>>({ required: true })
const newTable = defineModel<NewTable | undefined>('newTable')

const library = useLibrary()
const dataset = useDataset()
const knownName = step.value.table

const joined = useQuery(
  'steps.joined',
  () =>
    newTable.value || knownName ? { ...props.place, newTable: newTable.value, name: knownName } : undefined,
  {
    onResult({ name, key }, asked) {
      if (asked.newTable) step.value = { ...step.value, table: name, on: key, omitted: [], summary: null }
    }
  }
)
const other = computed(() => (joined.failure ? null : joined.value))

const datasetChoices = computed(() => {
  const others = library.datasets.filter(({ id }) => id !== dataset.value.id)
  return orNone(
    'Or a dataset…',
    others.map(({ versionId, name }) => ({ value: versionId, label: name }))
  )
})
const chosenVersion = computed({
  get: () => (newTable.value?.from === 'dataset' ? newTable.value.versionId : null),
  set: (versionId) => versionId !== null && replaceTable({ from: 'dataset', versionId })
})

function replaceTable(table: NewTable): void {
  if (JSON.stringify(table) === JSON.stringify(newTable.value)) return
  // Until the new table has been read, the step has no table, and so cannot be added.
  step.value = { ...step.value, table: '' }
  newTable.value = table
}

async function browse(): Promise<void> {
  const files = await call('app.chooseTables', { folder: false })
  if (files.length > 0) replaceTable({ from: 'files', files: files.map(({ handle }) => handle) })
}

const ownNames = computed(() => props.table.columns.map(({ name }) => name))
const otherNames = computed(() => other.value?.columns.map(({ name }) => name) ?? [])
const otherKeys = computed(() => step.value.on.map((pair) => pair.other))

function addPair(): void {
  const ownKeys = step.value.on.map(({ own }) => own)
  const [own = ownNames.value[0]] = without(ownNames.value, ownKeys)
  step.value.on.push({ own, other: otherNames.value.includes(own) ? own : otherNames.value[0] })
}

const summarises = computed({
  get: () => step.value.summary !== null,
  set: (isOn) =>
    (step.value.summary = isOn && other.value ? usualSummary(other.value, otherKeys.value) : null)
})
</script>

<template>
  <div class="stack gap-4 flex-none">
    <span class="small muted">The other table</span>
    <div class="row">
      <button class="button" @click="browse">Choose a file…</button>
      <SelectBox
        v-if="datasetChoices.length > 1"
        v-model="chosenVersion"
        label="Dataset to add columns from"
        :choices="datasetChoices"
      />
      <span v-if="other" class="truncate"
        >{{ quoted(other.name) }}, {{ counted(other.rowCount, 'row') }}</span
      >
    </div>
  </div>
  <ProgressLine v-if="joined.slow" :request="joined" />
  <FailureNotice :failure="joined.failure" @retry="joined.retry" />
  <template v-if="other && step.table !== ''">
    <NoticeBox v-for="{ message } in other.warnings" :key="message" class="small" :message />
    <div class="stack gap-4 flex-none" role="group" aria-label="The key">
      <span class="small muted">A row matches where</span>
      <div v-for="(pair, index) in step.on" :key="index" class="pair gap-6">
        <SelectBox
          v-model="pair.own"
          :label="`Key column ${index + 1} here`"
          :choices="namedChoices(ownNames)"
        />
        <span class="muted">equals their</span>
        <SelectBox
          v-model="pair.other"
          :label="`Key column ${index + 1} there`"
          :choices="namedChoices(otherNames)"
        />
        <button
          v-if="step.on.length > 1"
          class="muted"
          :aria-label="`Remove key column ${index + 1}`"
          @click="step.on.splice(index, 1)"
        >
          ×
        </button>
      </div>
      <div class="row">
        <button class="link small" @click="addPair">
          Match on {{ step.on.length > 0 ? 'another' : 'a' }} column
        </button>
      </div>
    </div>
    <NoticeBox
      v-if="refusal?.code === 'repeated-keys'"
      tone="info"
      :message="`${quoted(other.name)} has several rows for one key.`"
    >
      <button class="button small" @click="summarises = true">Summarise them</button>
    </NoticeBox>
    <label class="check flex-none"
      ><input v-model="summarises" type="checkbox" />Summarise its rows for each key</label
    >
    <SummaryFields
      v-if="step.summary"
      v-model="step.summary"
      :table="other"
      :taken-names="ownNames"
      :faulty="refusal?.formula ?? null"
    />
    <ColumnList
      v-else
      v-model="step.omitted"
      label="Columns to leave out"
      none="None"
      :columns="without(other.columns, otherKeys)"
    />
  </template>
</template>

<style scoped>
.pair {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto minmax(0, 1fr) 24px;
  align-items: center;
}
</style>

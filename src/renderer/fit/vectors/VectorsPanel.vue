<script setup lang="ts">
// The table of a model's support vectors. For a model that finds unusual rows, it is the ranking of those rows.
import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted, formatCount } from '#core/phrases'
import { textFeatures } from '#core/settings/text-defaults'
import { isOnBasis, type KktCase } from '#core/svm/svm'
import { type OutputFormat, outputFormats, outputFormatDetails } from '#core/table/output-formats'
import { findsOutliers, type TaskName } from '#core/tasks/by-task'
import { kktCaseNames, lossOf, vectorName } from '#presentation/model'
import { alignedFormat } from '#presentation/numbers'
import { call } from '../../bridge/client'
import { useQuery } from '../../bridge/use-request'
import { CLASS_MARK_WIDTH, stylesByName } from '../../charts/class-style'
import ClassName from '../../charts/ClassName.vue'
import { exportFile } from '../../state/actions'
import { useDataset } from '../../state/dataset'
import { useSelection } from '../../state/selection'
import { namedChoices, orNone } from '../../ui/choice'
import MenuButton from '../../ui/MenuButton.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SearchBox from '../../ui/SearchBox.vue'
import SelectBox from '../../ui/SelectBox.vue'
import type { RowLoader, TableColumn, TableSort } from '../../ui/virtual-table'
import VirtualTable from '../../ui/VirtualTable.vue'
import PairPicker from '../../model-parts/PairPicker.vue'
import { reasonColumn } from '../../model-parts/reason-column'
import { classNames } from '../../model-state/classes'
import { pairAmong, useViewChoices } from '../../model-state/use-view-choices'
import SuspectRows from './SuspectRows.vue'
import VectorGlossary from './VectorGlossary.vue'

const props = defineProps<{ model: ModelSummary }>()
const dataset = useDataset()
const selection = useSelection()
const viewChoices = useViewChoices()

/** The KKT cases that a support vector can have, for the filter. */
const vectorCases: Record<TaskName, KktCase[]> = {
  outliers: [],
  classify: ['on', 'inside', 'wrong'],
  regress: ['on', 'wrong']
}

/** The room for an unusual row's reasons, in pixels. */
const REASONS_WIDTH = 420

const isRanking = computed(() => findsOutliers(props.model.fittedTarget))
const isSquared = computed(() => lossOf(props.model.settings) === 'squared')
const tableLabel = computed(() => (isRanking.value ? 'Unusual rows' : vectorName(props.model.status).heading))
const noun = computed(() => (isRanking.value ? 'unusual row' : vectorName(props.model.status).one))

const kktCase = ref<KktCase | null>(null)
const className = ref<string | null>(null)
const search = ref('')
const onlySelected = ref(false)
const sort = shallowRef<TableSort | null>(null)

const classes = computed(() => classNames(props.model))
const pair = computed(() => pairAmong(classes.value, viewChoices.chosen.pair))
const stylesByClass = computed(() => stylesByName(classes.value))
const caseChoices = computed(() => {
  const { task } = props.model.fittedTarget
  // The squared loss has no "on" case. In an approximate fit, the table lists basis rows, which can also be clear of
  // the margin.
  const cases = vectorCases[task]
    .map((value) => (value === 'on' && isOnBasis(props.model.status) ? 'clear' : value))
    .filter((value) => value !== 'on' || !isSquared.value)
    .map((value) => ({ value, label: kktCaseNames(task)[value] }))
  return orNone('Any KKT case', cases)
})
const classChoices = computed(() => orNone('Any class', namedChoices(pair.value ?? classes.value)))
// Reset the filters and the sort order when the target or the classes change.
watch(
  () => JSON.stringify([props.model.fittedTarget.name, classes.value, pair.value]),
  () => {
    kktCase.value = null
    className.value = null
    sort.value = null
  }
)

const request = useQuery('vectors.list', () => ({
  modelId: props.model.id,
  pair: pair.value,
  kktCase: kktCase.value,
  className: className.value,
  search: search.value,
  sort: sort.value
}))
const listing = computed(() => request.value)
/**
 * The model and class pair of the displayed listing. Requests for its pages and its export must use the same values.
 */
const source = computed(() => {
  if (!request.answer) return null
  const { modelId, pair } = request.answer.asked
  return { modelId, pair }
})
/** Rows can be selected only if the dataset still has the same row count as the model's data. */
const selectable = computed(() => listing.value?.rowCount === dataset.value.rowCount)

/** The indices of the entries that the table shows: all entries, or only the entries of selected rows. */
const visibleEntries = computed(() => {
  const rows = listing.value?.rows ?? new Int32Array(0)
  const entries = rows.map((_, index) => index)
  if (!onlySelected.value || !selectable.value) return entries
  return entries.filter((index) => selection.has(rows[index]))
})

/** The ids ("lines") of the visible entries, as page and export requests expect them. */
function visibleLines(): Int32Array {
  return visibleEntries.value.map((index) => listing.value?.lines[index] ?? 0)
}

/** Selects the dataset rows at the table positions from `start` up to, but not including, `end`. */
function selectRange(start: number, end: number): void {
  if (!selectable.value) return
  const rows = visibleEntries.value.subarray(start, end).map((index) => listing.value?.rows[index] ?? 0)
  selection.set(rows, `${noun.value}s`)
}

function pickRow(row: number, adding: boolean): void {
  if (selectable.value) selection.pick(row, adding)
}

const textNames = computed(() => new Set(textFeatures(props.model.settings)))
const columns = computed(() =>
  (listing.value?.columns ?? []).map(({ label, numeric, largest }): TableColumn => {
    if (label === 'Why' && isRanking.value)
      return { ...reasonColumn(label, props.model), sortable: true, minWidth: REASONS_WIDTH }
    if (label === props.model.fittedTarget.name && !numeric)
      return { label, sortable: true, extraWidth: CLASS_MARK_WIDTH }
    if (largest === null)
      return { label, numeric, sortable: true, holdsNames: !numeric && !textNames.value.has(label) }
    // Format slack and outlier scores on a scale of at least 1, so that tiny values within the solver's tolerance are
    // shown as 0.
    const isRelativeToOne = (label === 'Slack' || isRanking.value) && classes.value.length > 0
    const formatAligned = alignedFormat(isRelativeToOne ? Math.max(1, largest) : largest)
    return {
      label,
      numeric,
      sortable: true,
      format: (cell) => (typeof cell === 'number' ? formatAligned(cell) : '–')
    }
  })
)
const load = computed((): RowLoader => {
  const modelAndPair = source.value
  const lines = visibleLines()
  return ({ offset, count, firstColumn, columnCount }) => {
    if (!modelAndPair) return []
    const pageLines = lines.slice(offset, offset + count)
    return call('vectors.page', { ...modelAndPair, firstColumn, columnCount, lines: pageLines })
  }
})

const status = computed(() => {
  const total = listing.value?.total ?? 0
  const visible = visibleEntries.value.length
  const all = counted(total, noun.value)
  const count = visible < total ? `${formatCount(visible)} of ${all}` : all
  if (sort.value) return `${count}.`
  return `${count}, the largest ${isRanking.value ? 'score' : 'slack'} first.`
})

function exportVectors(format: OutputFormat): void {
  if (!source.value) return
  const input = { ...source.value, lines: visibleLines(), format }
  void exportFile(counted(input.lines.length, noun.value), 'vectors.export', input)
}
const exportItems = outputFormats.map((format) => ({
  label: outputFormatDetails[format].label,
  run: () => exportVectors(format)
}))
</script>

<template>
  <RequestFrame :request="request">
    <div v-if="listing" class="stack grow">
      <SuspectRows
        v-if="listing.suspects.length > 0 && !findsOutliers(model.fittedTarget)"
        :rows="listing.suspects"
        :task="model.fittedTarget.task"
        :selection="selectable ? selection : undefined"
      />
      <div class="row wrap filters">
        <SearchBox v-model="search" :label="`Search the ${noun}s`" placeholder="Search the records" />
        <SelectBox v-if="!isRanking" v-model="kktCase" label="KKT case" :choices="caseChoices" />
        <PairPicker
          v-if="classes.length > 2"
          :model-value="pair"
          :classes="classes"
          none="All pairs"
          @update:model-value="viewChoices.choose({ pair: $event })"
        />
        <SelectBox
          v-if="classes.length > 0 && !isRanking"
          v-model="className"
          label="Class"
          :choices="classChoices"
        />
        <label v-if="selectable" class="check"
          ><input v-model="onlySelected" type="checkbox" />Only selected</label
        >
        <MenuButton
          class="push"
          :items="exportItems"
          :disabled="visibleEntries.length === 0"
          :aria-label="`Export the ${noun}s`"
          >Export…</MenuButton
        >
      </div>
      <VirtualTable
        v-model:sort="sort"
        class="vectors flex-none"
        :label="tableLabel"
        :empty="`No ${noun} matches.`"
        :columns="columns"
        :row-count="visibleEntries.length"
        :load="load"
        :is-selected="selectable ? selection.has : undefined"
        :pick-range="selectRange"
        @pick="pickRow"
      >
        <template #cell="{ column, cell }">
          <ClassName v-if="column === 0 && stylesByClass.has(cell)" :group="stylesByClass.get(cell)!" />
        </template>
      </VirtualTable>
      <div class="row small">
        <span role="status">{{ status }}</span>
        <button
          v-if="selectable && visibleEntries.length > 0"
          class="link"
          @click="selectRange(0, visibleEntries.length)"
        >
          Select these rows
        </button>
      </div>
      <VectorGlossary
        :on-basis="isOnBasis(model.status)"
        :squared="isSquared"
        :fitted-target="model.fittedTarget"
        :many-pairs="classes.length > 2 && !pair"
      />
    </div>
  </RequestFrame>
</template>

<style scoped>
.vectors {
  flex: 1 0 200px;
}
.filters > .input {
  max-width: 170px;
}
</style>

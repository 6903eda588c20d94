<script setup lang="ts">
// The scored rows: their summary, the table with its filters, and the buttons that export it.
import { computed, reactive, ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { ListingRequest, PredictionResult, ScoringRequest } from '#contract/predict'
import { counted, formatCount } from '#core/phrases'
import {
  type ListedColumn,
  type PredictionView,
  rankColumn,
  type TopRowsRequest,
  unfilteredView
} from '#core/predict/listing'
import type { NoteCode } from '#core/predict/notes'
import { ranksByGain } from '#core/settings/stakes'
import type { ReadOptions } from '#core/table/read-options'
import { noteNames } from '#presentation/predictions'
import { hasClasses } from '#core/tasks/by-task'
import { call } from '../bridge/client'
import { useQuery } from '../bridge/use-request'
import { stylesByName } from '../charts/class-style'
import ClassName from '../charts/ClassName.vue'
import { classNames } from '../model-state/classes'
import { type Choice, orNone } from '../ui/choice'
import FailureNotice from '../ui/FailureNotice.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SearchBox from '../ui/SearchBox.vue'
import SelectBox from '../ui/SelectBox.vue'
import type { RowLoader } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'
import ExportPredictions from './ExportPredictions.vue'
import { toTableColumn } from './prediction-columns'
import PredictionSummary from './PredictionSummary.vue'
import TopControl from './TopControl.vue'
import WhyDialog from './WhyDialog.vue'

const reasonCountChoices = [0, 1, 2, 3, 5].map((value) => ({
  value,
  label: value === 0 ? 'No reasons' : counted(value, 'reason')
}))

const props = defineProps<{
  scored: ScoringRequest
  model: ModelSummary
  name: string
  result: PredictionResult
  inputColumns: string[]
  /** True if this result is about to be replaced, such as by one with more reasons. */
  rescoring: boolean
}>()
defineEmits<{ reread: [change: Partial<ReadOptions>] }>()

const top = defineModel<TopRowsRequest | null>('top', { required: true })
const reasons = defineModel<number>('reasons', { required: true })

const classes = computed(() => classNames(props.model))

/** A ranking puts a column of ranks in front of the others. */
function withRankColumn(columns: ListedColumn[], ranking: TopRowsRequest | null): ListedColumn[] {
  return ranking ? [rankColumn, ...columns] : columns
}

/** The user's choices of search, filters and order. */
const view = reactive({ ...unfilteredView })
// Clear the sort when the top-rows setting changes. A ranking has its own order, and its rank column shifts the
// column indexes.
watch(top, () => (view.sort = null))
// Changing the number of reasons shifts the column indexes, so find the sorted column again by its label and role.
watch(
  () => props.result.columns,
  (current, previous) => {
    if (!view.sort) return
    const sorted = withRankColumn(previous, top.value)[view.sort.column]
    const column = withRankColumn(current, top.value).findIndex(
      ({ label, role }) => label === sorted.label && role === sorted.role
    )
    view.sort = column < 0 ? null : { ...view.sort, column }
  }
)

function showRowsWithNote(code: NoteCode): void {
  view.only = code
  view.label = null
  view.search = ''
}

const wantedListing = (): ListingRequest => ({ ...props.scored, view: { ...view, top: top.value } })
const countQuery = useQuery('predict.count', wantedListing)
/** The latest count of rows, if it belongs to this scoring. */
const countAnswer = computed(() =>
  countQuery.answer?.asked.resultKey === props.scored.resultKey ? countQuery.answer : null
)
/**
 * The listing that the table shows. It switches to a new view only after the view's rows are counted, because the
 * worker process is busy until then.
 */
const listing = computed(() => countAnswer.value?.asked ?? wantedListing())
const listedRows = computed(
  () => countAnswer.value?.value.rows ?? Math.min(props.result.cachedRows, top.value?.rows ?? Infinity)
)
/** The count and metrics of the listed rows, or null while the table lists every row. */
const subsetSummary = computed(() =>
  listedRows.value < props.result.cachedRows ? (countAnswer.value?.value ?? null) : null
)

/** The row whose explanation is open. */
const openedRow = ref<number | null>(null)
const rowQuery = useQuery('predict.row', () =>
  openedRow.value === null ? undefined : { ...props.scored, row: openedRow.value }
)
const explanationCaveat = computed(() => {
  const { from } = props.scored.scoring.rows
  const isFromAnotherFit = from === 'crossValidation' || (from === 'holdout' && props.model.settings.refit)
  return isFromAnotherFit
    ? 'This explains the final model, which learnt from this row. The table’s prediction is from a fit that did not, and may differ.'
    : undefined
})

let lastPageRequest: Promise<unknown> = Promise.resolve()
const load = computed((): RowLoader => {
  const request = listing.value
  // Pages are fetched one at a time, since a second process would have to score all the rows again.
  return (window) => {
    const page = lastPageRequest.then(() => call('predict.page', { ...request, ...window }))
    lastPageRequest = page.catch(() => null)
    return page
  }
})

const listedColumns = computed(() => withRankColumn(props.result.columns, listing.value.view.top))
const columns = computed(() => listedColumns.value.map((column) => toTableColumn(column, props.model)))
const predictionColumn = computed(() => listedColumns.value.findIndex(({ role }) => role === 'prediction'))
const stylesByClass = computed(() => stylesByName(props.result.predicted.map(({ name }) => name)))

const searchColumnChoices = computed(() => {
  const choices = props.inputColumns.map((name, value) => ({ value, label: `in ${name}` }))
  return orNone('in any column', choices)
})
const classChoices = computed(() => {
  const choices = props.result.predicted.map(({ name, rows }, value) => ({
    value,
    label: `${name} (${formatCount(rows)})`
  }))
  return orNone('Any prediction', choices)
})
const rowFilterChoices = computed(() => {
  const { target, notes } = props.result
  const choices: Choice<PredictionView['only']>[] = [{ value: null, label: 'All rows' }]
  if (hasClasses(target?.evaluation)) choices.push({ value: 'wrong', label: 'Wrongly predicted' })
  if (notes.length > 0)
    choices.push({ value: 'noted', label: 'With a note' }, { value: 'clean', label: 'Without a note' })
  for (const { code } of notes) choices.push({ value: code, label: `With ${noteNames[code]}` })
  return choices
})

/** Says how many rows are listed, and out of how many. */
const status = computed(() => {
  const { cachedRows, rowCount } = props.result
  const allRows =
    cachedRows < rowCount
      ? `the first ${counted(cachedRows, 'row')}; an export has them all`
      : counted(rowCount, 'row')
  const listedCount = formatCount(listedRows.value)
  const topRows = listing.value.view.top?.rows ?? Infinity
  if (topRows < cachedRows) {
    const ranking = `top ${formatCount(topRows)} of ${allRows}`
    return listedRows.value < topRows ? `${listedCount} of the ${ranking}` : `The ${ranking}`
  }
  return listedRows.value < cachedRows ? `${listedCount} of ${allRows}` : `Listing ${allRows}`
})
</script>

<template>
  <div class="stack grow">
    <PredictionSummary
      :result="result"
      :listed="subsetSummary"
      :top="listing.view.top"
      :from="scored.scoring.rows.from"
      :classes="classes"
      @reread="$emit('reread', $event)"
      @show="showRowsWithNote"
    />
    <section class="card stack grow gap-8" aria-label="Predictions">
      <div class="filters row wrap">
        <TopControl
          v-model="top"
          :classes="classes"
          :has-gains="ranksByGain(model.settings) && result.lackedStakeColumns.length === 0"
        />
        <SelectBox v-model="reasons" label="Reasons for each row" :choices="reasonCountChoices" />
        <SearchBox v-model="view.search" class="grow search" label="Search the rows" placeholder="Search" />
        <SelectBox
          v-if="view.search !== ''"
          v-model="view.searchIn"
          label="Column to search"
          :choices="searchColumnChoices"
        />
        <SelectBox
          v-if="result.predicted.length > 0"
          v-model="view.label"
          label="Predicted class"
          :choices="classChoices"
        />
        <SelectBox
          v-if="rowFilterChoices.length > 1"
          v-model="view.only"
          label="Which rows"
          :choices="rowFilterChoices"
        />
      </div>
      <RequestFrame :request="countQuery">
        <VirtualTable
          v-model:sort="view.sort"
          class="grow"
          label="Predictions"
          empty="No row matches."
          :columns="columns"
          :pinned="predictionColumn"
          :row-count="listedRows"
          :load="load"
          :is-selected="(row) => row === openedRow"
          @pick="openedRow = $event"
        >
          <template #cell="{ column, text }">
            <ClassName
              v-if="column === predictionColumn && stylesByClass.has(text)"
              :group="stylesByClass.get(text)!"
            />
          </template>
        </VirtualTable>
      </RequestFrame>
      <FailureNotice :failure="rowQuery.failure" />
      <ExportPredictions
        :model="model"
        :listed="listing"
        :name="name"
        :row-count="result.rowCount"
        :listed-rows="listedRows"
        :disabled="rescoring || countQuery.busy || !countAnswer"
      >
        {{ status }}{{ listedRows > 0 ? ' · choose one to see why' : '' }}
      </ExportPredictions>
    </section>
    <WhyDialog
      v-if="openedRow !== null && rowQuery.value && !rowQuery.busy"
      :model="model"
      :row="rowQuery.value"
      :caption="`Row ${formatCount(openedRow + 1)} of ${name}`"
      :caveat="explanationCaveat"
      @close="openedRow = null"
    />
  </div>
</template>

<style scoped>
.search {
  flex-basis: 110px;
  max-width: 260px;
}
.filters > :deep(select) {
  max-width: 160px;
}
</style>

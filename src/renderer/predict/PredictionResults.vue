<script setup lang="ts">
import { computed, reactive, ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Listed, PredictionResult, Scored } from '#contract/predict'
import { counted, formatCount } from '#core/phrases'
import {
  type ListedColumn,
  type PredictionView,
  rankColumn,
  type Top,
  wholeView
} from '#core/predict/listing'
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
import type { RowLoader, TableColumn } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'
import { formatAnswer } from './answers'
import ExportPredictions from './ExportPredictions.vue'
import PredictionSummary from './PredictionSummary.vue'
import TopControl from './TopControl.vue'
import WhyDialog from './WhyDialog.vue'

/** With a note in a greater share of the rows, the notes get room to be read. */
const MANY_NOTES = 0.1

/** Of the model's own numbers, and of the actual ones beside them. */
const digits: Partial<Record<ListedColumn['role'], number>> = { prediction: 5, range: 5, actual: 8 }

const reasonCounts = [0, 1, 2, 3, 5].map((value) => ({
  value,
  label: value === 0 ? 'No reasons' : counted(value, 'reason')
}))

const props = defineProps<{
  scored: Scored
  model: ModelSummary
  name: string
  result: PredictionResult
  inputColumns: string[]
  /** This result is about to be replaced, such as by one with more reasons. */
  rescoring: boolean
}>()
defineEmits<{ reread: [change: Partial<ReadOptions>] }>()

const top = defineModel<Top | null>('top', { required: true })
const reasons = defineModel<number>('reasons', { required: true })

const view = reactive({ ...wholeView })
// The ranking is an order of its own, and its column moves the others.
watch(top, () => (view.sort = null))
// Reasons add columns, so the sorted one is found again by its name.
watch(
  () => props.result.columns,
  (now, before) => {
    if (!view.sort) return
    const ranks = top.value ? [rankColumn] : []
    const sorted = [...ranks, ...before][view.sort.column]
    const column = [...ranks, ...now].findIndex(
      ({ label, role }) => label === sorted.label && role === sorted.role
    )
    view.sort = column < 0 ? null : { ...view.sort, column }
  }
)
const wanted = (): Listed => ({ ...props.scored, view: { ...view, top: top.value } })
const opened = ref<number | null>(null)

const count = useQuery('predict.count', wanted)
/** Of this scoring, the view whose rows were last counted. Pages are asked for only then, when the process that has them is free. */
const tally = computed(() => (count.answer?.asked.resultKey === props.scored.resultKey ? count.answer : null))
const listed = computed(() => tally.value?.asked ?? wanted())
const listedRows = computed(
  () => tally.value?.value.rows ?? Math.min(props.result.cachedRows, top.value?.rows ?? Infinity)
)

const explained = useQuery('predict.row', () =>
  opened.value === null ? undefined : { ...props.scored, row: opened.value }
)
const caveat = computed(() => {
  const { from } = props.scored.scoring.rows
  const otherFit = from === 'crossValidation' || (from === 'holdout' && props.model.settings.refit)
  return otherFit
    ? 'This explains the final model, which learnt from this row. The table’s prediction is from a fit that did not, and may differ.'
    : undefined
})

let turn: Promise<unknown> = Promise.resolve()
const load = computed((): RowLoader => {
  const request = listed.value
  // One page at a time: a second process would have to score all the rows again.
  return (window) => {
    const page = turn.then(() => call('predict.page', { ...request, ...window }))
    turn = page.catch(() => null)
    return page
  }
})

function widthOf({ role, label }: ListedColumn): number | undefined {
  const { notedRows, rowCount } = props.result
  const note = notedRows > MANY_NOTES * rowCount ? 260 : notedRows > 0 ? 120 : 70
  const answer = Math.min(
    240,
    Math.max(96, ...props.result.predicted.map(({ name }) => 40 + 7 * name.length))
  )
  const widths: Partial<Record<typeof role, number>> = {
    rank: 60,
    identifier: 116,
    prediction: answer,
    actual: Math.max(answer - 20, Math.min(200, 34 + 7 * label.length)),
    reason: 220,
    note
  }
  return widths[role]
}
const columns = computed(() =>
  [...(listed.value.view.top ? [rankColumn] : []), ...props.result.columns].map((column): TableColumn => ({
    ...column,
    sortable: column.role !== 'reason',
    width: widthOf(column),
    ...(column.role === 'probability' || column.role === 'score'
      ? { format: (cell) => formatAnswer(column, cell) }
      : { digits: digits[column.role] })
  }))
)

const predictionColumn = computed(
  () => props.result.columns.findIndex(({ role }) => role === 'prediction') + Number(!!listed.value.view.top)
)
const searchable = computed(() => props.inputColumns.map((name, value) => ({ value, label: `in ${name}` })))

const looks = computed(() => stylesByName(props.result.predicted.map(({ name }) => name)))
const labels = computed(() =>
  props.result.predicted.map(({ name, rows }, value) => ({ value, label: `${name} (${formatCount(rows)})` }))
)
const kinds = computed((): Choice<PredictionView['only']>[] => {
  const { target, notes } = props.result
  return [
    { value: null, label: 'All rows' },
    ...(hasClasses(target?.evaluation) ? [{ value: 'wrong' as const, label: 'Wrongly predicted' }] : []),
    ...(notes.length > 0
      ? ([
          { value: 'noted', label: 'With a note' },
          { value: 'clean', label: 'Without a note' }
        ] as const)
      : []),
    ...notes.map(({ code }) => ({ value: code, label: `With ${noteNames[code]}` }))
  ]
})

const status = computed(() => {
  const { cachedRows, rowCount } = props.result
  const all =
    cachedRows < rowCount
      ? `the first ${counted(cachedRows, 'row')}; an export has them all`
      : counted(rowCount, 'row')
  const ranked = listed.value.view.top?.rows ?? Infinity
  if (ranked < cachedRows)
    return `${listedRows.value < ranked ? `${formatCount(listedRows.value)} of the` : 'The'} top ${formatCount(ranked)} of ${all}`
  return listedRows.value < cachedRows ? `${formatCount(listedRows.value)} of ${all}` : `Listing ${all}`
})
</script>

<template>
  <div class="stack grow">
    <PredictionSummary
      :result="result"
      :listed="listedRows < result.cachedRows ? (tally?.value ?? null) : null"
      :top="listed.view.top"
      :from="scored.scoring.rows.from"
      :classes="classNames(model)"
      @reread="$emit('reread', $event)"
      @show="Object.assign(view, { only: $event, label: null, search: '' })"
    />
    <section class="card stack grow gap-8" aria-label="Predictions">
      <div class="filters row wrap">
        <TopControl v-model="top" :classes="classNames(model)" />
        <SelectBox v-model="reasons" label="Reasons for each row" :choices="reasonCounts" />
        <SearchBox v-model="view.search" class="grow search" label="Search the rows" placeholder="Search" />
        <SelectBox
          v-if="view.search !== ''"
          v-model="view.searchIn"
          label="Column to search"
          :choices="orNone('in any column', searchable)"
        />
        <SelectBox
          v-if="result.predicted.length > 0"
          v-model="view.label"
          label="Predicted class"
          :choices="orNone('Any prediction', labels)"
        />
        <SelectBox v-if="kinds.length > 1" v-model="view.only" label="Which rows" :choices="kinds" />
      </div>
      <RequestFrame :request="count">
        <VirtualTable
          v-model:sort="view.sort"
          class="grow"
          label="Predictions"
          empty="No row matches."
          :columns="columns"
          :pinned="predictionColumn"
          :row-count="listedRows"
          :load="load"
          :is-selected="(row) => row === opened"
          @pick="opened = $event"
        >
          <template #cell="{ column, text }">
            <ClassName
              v-if="column === predictionColumn && looks.has(text)"
              :group="looks.get(text)!"
            /><template v-else>{{ text }}</template>
          </template>
        </VirtualTable>
      </RequestFrame>
      <FailureNotice :failure="explained.failure" />
      <ExportPredictions
        :listed="listed"
        :name="name"
        :row-count="result.rowCount"
        :listed-rows="listedRows"
        :disabled="rescoring || count.busy || !tally"
      >
        {{ status }}{{ listedRows > 0 ? ' · choose one to see why' : '' }}
      </ExportPredictions>
    </section>
    <WhyDialog
      v-if="opened !== null && explained.value && !explained.busy"
      :model="model"
      :row="explained.value"
      :about="`Row ${formatCount(opened + 1)} of ${name}`"
      :caveat="caveat"
      @close="opened = null"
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

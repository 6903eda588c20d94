<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted, formatCount } from '#core/phrases'
import { isOnBasis, type KktCase } from '#core/svm/svm'
import { type OutputFormat, outputFormats, outputs } from '#core/table/output-formats'
import { findsOutliers, type TaskName } from '#core/tasks/by-task'
import { kktCaseNames, lossOf, vectorName } from '#presentation/model'
import { alignedFormat } from '#presentation/numbers'
import { call } from '../../bridge/client'
import { useQuery } from '../../bridge/use-request'
import { stylesByName } from '../../charts/class-style'
import ClassMark from '../../charts/ClassMark.vue'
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
import { classNames } from '../../model-state/classes'
import { pairAmong, useViewChoices } from '../../model-state/use-view-choices'
import SuspectRows from './SuspectRows.vue'
import VectorGlossary from './VectorGlossary.vue'

const props = defineProps<{ model: ModelSummary }>()
const dataset = useDataset()
const selection = useSelection()
const choices = useViewChoices()

const vectorCases: Record<TaskName, KktCase[]> = {
  outliers: [],
  classify: ['on', 'inside', 'wrong'],
  regress: ['on', 'wrong']
}

const textWidths = new Map([
  ['KKT case', 140],
  ['Rank', 64],
  ['Why', 400]
])

const isRanking = computed(() => findsOutliers(props.model.fittedTarget))
const isSquared = computed(() => lossOf(props.model.settings) === 'squared')
const noun = computed(() => (isRanking.value ? 'unusual row' : vectorName(props.model.status).one))

const kktCase = ref<KktCase | null>(null)
const className = ref<string | null>(null)
const search = ref('')
const onlySelected = ref(false)
const sort = shallowRef<TableSort | null>(null)

const classes = computed(() => classNames(props.model))
const pair = computed(() => pairAmong(classes.value, choices.chosen.pair))
const looks = computed(() => stylesByName(classes.value))
const caseChoices = computed(() => {
  const { task } = props.model.fittedTarget
  const cases = vectorCases[task]
    .map((value) => (value === 'on' && isOnBasis(props.model.status) ? 'clear' : value))
    .filter((value) => value !== 'on' || !isSquared.value)
    .map((value) => ({ value, label: kktCaseNames(task)[value] }))
  return orNone('Any KKT case', cases)
})
const classChoices = computed(() => orNone('Any class', namedChoices(pair.value ?? classes.value)))
watch(
  () => JSON.stringify([props.model.fittedTarget.name, classes.value, pair.value]),
  () => ([kktCase.value, className.value, sort.value] = [null, null, null])
)

const request = useQuery('vectors.list', () => ({
  modelId: props.model.id,
  pair: pair.value,
  kktCase: kktCase.value,
  className: className.value,
  search: search.value,
  sort: sort.value
}))
const answer = computed(() => request.answer)
const listing = computed(() => answer.value?.value)
const source = computed(
  () => answer.value && { modelId: answer.value.asked.modelId, pair: answer.value.asked.pair }
)
const selectable = computed(() => listing.value?.rowCount === dataset.value.rowCount)

/** Places in the listing. */
const shown = computed(() => {
  const rows = listing.value?.rows ?? new Int32Array(0)
  const places = rows.map((_, place) => place)
  return onlySelected.value && selectable.value
    ? places.filter((place) => selection.has(rows[place]))
    : places
})
const shownOf = (key: 'rows' | 'lines', places = shown.value): Int32Array =>
  places.map((place) => listing.value?.[key][place] ?? 0)

const columns = computed(() =>
  (listing.value?.columns ?? []).map(({ label, numeric, largest }): TableColumn => {
    if (largest === null) return { label, numeric, sortable: true, width: textWidths.get(label) }
    // Slack is judged against a margin of 1, so what the tolerance leaves of it should read as 0.
    const aligned = alignedFormat(
      (label === 'Slack' || isRanking.value) && classes.value.length > 0 ? Math.max(1, largest) : largest
    )
    return {
      label,
      numeric,
      sortable: true,
      width: 88,
      format: (cell) => (typeof cell === 'number' ? aligned(cell) : '–')
    }
  })
)
const load = computed((): RowLoader => {
  const from = source.value
  const lines = shownOf('lines')
  return ({ offset, count, ...columns }) =>
    from ? call('vectors.page', { ...from, ...columns, lines: lines.slice(offset, offset + count) }) : []
})

function exportVectors(format: OutputFormat): void {
  if (!source.value) return
  const input = { ...source.value, lines: shownOf('lines'), format }
  void exportFile(counted(input.lines.length, noun.value), 'vectors.export', input)
}
const exports = outputFormats.map((format) => ({
  label: outputs[format].label,
  run: () => exportVectors(format)
}))
</script>

<template>
  <RequestFrame :request="request">
    <div v-if="listing" class="stack">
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
          @update:model-value="choices.choose({ pair: $event })"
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
          :items="exports"
          :disabled="shown.length === 0"
          :aria-label="`Export the ${noun}s`"
          >Export…</MenuButton
        >
      </div>
      <VirtualTable
        v-model:sort="sort"
        class="vectors flex-none"
        :label="isRanking ? 'Unusual rows' : vectorName(model.status).heading"
        :empty="`No ${noun} matches.`"
        :columns="columns"
        :row-count="shown.length"
        :load="load"
        :is-selected="selectable ? selection.has : undefined"
        :pick-range="
          (from, before) =>
            selectable && selection.set(shownOf('rows', shown.subarray(from, before)), `${noun}s`)
        "
        @pick="(row, adding) => selectable && selection.pick(row, adding)"
      >
        <template #cell="{ column, cell, text }">
          <ClassMark v-if="column === 0" :look="looks.get(cell)" />
          {{ text }}
        </template>
      </VirtualTable>
      <div class="row small">
        <span role="status">
          {{ shown.length < listing.total ? `${formatCount(shown.length)} of ` : ''
          }}{{ counted(listing.total, noun)
          }}{{ sort ? '' : `, the largest ${isRanking ? 'score' : 'slack'} first` }}.
        </span>
        <button
          v-if="selectable && shown.length > 0"
          class="link"
          @click="selection.set(shownOf('rows'), `${noun}s`)"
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
  height: 330px;
}
.filters > .input {
  max-width: 170px;
}
</style>

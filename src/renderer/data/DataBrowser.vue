<script setup lang="ts">
// The contents of the Data tab: the toolbar, the table of rows, and the notes on how the file was read.
import { computed, shallowRef, toRef, useTemplateRef, watchPostEffect } from 'vue'
import type { ColumnDescription, DatasetDescription } from '#contract/library'
import { findNamed, indexOfName } from '#core/named'
import { useQuery } from '../bridge/use-request'
import { useFit } from '../model-state/use-fit'
import FormulaDialog from './FormulaDialog.vue'
import { editFormula } from './edit-formula'
import { useDataset } from '../state/dataset'
import { useLibrary } from '../state/library'
import { useSelection } from '../state/selection'
import { makeSubset } from '../state/subset'
import RequestFrame from '../ui/RequestFrame.vue'
import type { TableSort } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'
import ColumnSummary from './ColumnSummary.vue'
import DataToolbar from './DataToolbar.vue'
import { Profiles } from './profiles'
import ReadingNotes from './ReadingNotes.vue'
import { useListing } from '../state/use-listing'
import { useReread } from './use-reread'
import { useRows } from './use-rows'

const MEASURED_ROWS = 50
const MEASURED_COLUMNS = 100
const MAX_NUMBER_LENGTH = 12
/** Widths in pixels. */
const SUMMARY_WIDTH = 148
const WIDE_SUMMARY_WIDTH = 172
const MAX_WIDTH = 300
const CHARACTER_WIDTH = 7
const CELL_PADDING = 24

const props = defineProps<{ description: DatasetDescription }>()

const library = useLibrary()
const selection = useSelection()
const listing = useListing()
const { request, count, load, between } = useRows(toRef(props, 'description'), listing)
const reread = useReread()
const dataset = useDataset()
const fit = useFit()
const table = useTemplateRef('table')
const toolbar = useTemplateRef('toolbar')

/** Null while the formula editor is closed. `editing` names its column, or is null for a new column. */
const formulaEditor = shallowRef<{ editing: string | null } | null>(null)

function removeFormula({ name, computed }: ColumnDescription): void {
  if (computed) void editFormula(dataset.value, { from: { name, text: computed.text }, to: null })
}

const profiles = computed(() => new Profiles(props.description.versionId, props.description.rowCount))
const columnIndexOf = (name: string): number => indexOfName(props.description.columns, name)

/** The cells of the first rows set the widths of the first columns. */
const firstPage = useQuery('data.page', () => ({
  versionId: props.description.versionId,
  rows: [...Array(MEASURED_ROWS).keys()],
  firstColumn: 0,
  columnCount: MEASURED_COLUMNS
}))

function longestCell({ type }: ColumnDescription, index: number): number {
  if (index >= MEASURED_COLUMNS || !firstPage.value) return 0
  const longest = Math.max(0, ...firstPage.value.map(({ cells }) => String(cells[index] ?? '').length))
  return type === 'number' ? Math.min(MAX_NUMBER_LENGTH, longest) : longest
}

function widthOf(column: ColumnDescription, index: number): number {
  // Dates, and the counts of a long table, make the summary under the name wider.
  const hasWideSummary = column.type === 'date' || props.description.rowCount >= 10_000
  const minWidth = hasWideSummary ? WIDE_SUMMARY_WIDTH : SUMMARY_WIDTH
  const characters = Math.max(column.name.length + 2, longestCell(column, index))
  return Math.min(MAX_WIDTH, Math.max(minWidth, characters * CHARACTER_WIDTH + CELL_PADDING))
}
const columns = computed(() =>
  props.description.columns.map((column, index) => ({
    label: column.name,
    numeric: column.type === 'number',
    sortable: true,
    width: widthOf(column, index)
  }))
)

/**
 * Converts the sort order between `VirtualTable`, which uses a column index, and `listing`, which uses a
 * column name.
 */
const sort = computed({
  get: (): TableSort | null =>
    listing.sort && { column: columnIndexOf(listing.sort.column), descending: listing.sort.descending },
  set(chosen) {
    listing.sort = chosen && {
      column: props.description.columns[chosen.column].name,
      descending: chosen.descending
    }
  }
})

watchPostEffect(() => {
  if (listing.wantedColumn === null || !table.value || library.tab !== 'data') return
  // A column that has just been added is not yet in this description.
  if (columnIndexOf(listing.wantedColumn) < 0) return
  table.value.goToColumn(columnIndexOf(listing.wantedColumn))
  listing.wantedColumn = null
})

function saveSubset(name: string): void {
  const parent = { ...dataset.value, versionId: props.description.versionId }
  void makeSubset(parent, { name, rows: between(0, count.value), choices: fit.choices })
}

function selectBetween(from: number, before: number, origin: string | null = null): void {
  listing.select(() => selection.set(between(from, before), origin))
}
</script>

<template>
  <div class="stack grow" :class="{ stale: reread.busy.value }" :aria-busy="reread.busy.value">
    <DataToolbar
      ref="toolbar"
      :description="description"
      :count="count"
      :settled="!request.busy && !request.failure && !request.cancelled"
      @select="selectBetween(0, count, 'filtered')"
      @subset="saveSubset"
      @add-column="formulaEditor = { editing: null }"
    />
    <RequestFrame :request="request">
      <VirtualTable
        ref="table"
        v-model:sort="sort"
        label="Rows of the dataset"
        empty="No row matches."
        :columns="columns"
        :row-count="count"
        :load="load"
        :header-height="128"
        :is-selected="selection.has"
        :pick-range="selectBetween"
        @pick="(row, adding) => listing.select(() => selection.pick(row, adding))"
      >
        <template #header="{ column, tabindex }">
          <ColumnSummary
            :column="description.columns[column]"
            :row-count="description.rowCount"
            :profiles="profiles"
            :tabindex="tabindex"
            :has-chosen-type="!!findNamed(description.options.columns, columns[column].label)?.type"
            @retype="reread.change({ columns: [{ name: columns[column].label, type: $event }] })"
            @edit-formula="formulaEditor = { editing: columns[column].label }"
            @remove-formula="removeFormula(description.columns[column])"
            @filter="toolbar?.addFilter(columns[column].label)"
          />
        </template>
      </VirtualTable>
    </RequestFrame>
    <FormulaDialog
      v-if="formulaEditor"
      :description
      :editing="formulaEditor.editing"
      @close="formulaEditor = null"
    />
    <ReadingNotes :description="description" @remedy="reread.change" @reset="reread.reset" />
  </div>
</template>

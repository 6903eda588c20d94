<script setup lang="ts">
// The contents of the Data tab: the toolbar, the table of rows, its steps, and the notes on how its files were read.
import { computed, toRef, useTemplateRef, watchPostEffect } from 'vue'
import type { ColumnDescription, DatasetDescription } from '#contract/library'
import type { RowRule, StepEdit } from '#contract/steps'
import { indexOfName } from '#core/named'
import { counted, formatCount, quoted } from '#core/phrases'
import { filterCondition } from '#core/steps/filter-condition'
import { MAX_FORMULA_LENGTH } from '#core/formulas/parse'
import { nameInFile, readsColumn, stepOfFormula } from '#core/steps/follow-renames'
import type { ColumnType } from '#core/table/table'
import { useFit } from '../model-state/use-fit'
import { editSteps } from '../steps/edit-steps'
import { usePreparing } from '../steps/use-preparing'
import StepDialog from '../steps/StepDialog.vue'
import StepsPanel from '../steps/StepsPanel.vue'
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

/** The widths that the summary under a column's name needs, in pixels. */
const SUMMARY_WIDTH = 168
const WIDE_SUMMARY_WIDTH = 192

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

const preparing = usePreparing()
/** False for a moment after a change, when a new step's dialog would start from the table as it was. */
const isCurrent = computed(() => props.description.versionId === dataset.value.versionId)
const hasStepsToShow = computed(
  () => props.description.steps.length > 0 || props.description.tables[0].files.length > 1
)

function change(edit: StepEdit, doing: string, done: string): void {
  void editSteps(dataset.value, { versionId: props.description.versionId, edit, doing, done })
}

function editStep(index: number): void {
  const { kind } = props.description.steps[index]
  if (kind !== 'selection') preparing.step = { kind, index }
}

/** Deletes the step of a formula that no later step uses. Any other column is listed in a "remove" step. */
function removeColumn({ name, computed }: ColumnDescription): void {
  const { steps } = props.description
  const index = computed ? stepOfFormula(props.description.steps, name) : -1
  const isUnused =
    index >= 0 &&
    nameInFile(steps, name) === name &&
    !steps.slice(index + 1).some((step) => readsColumn(step, name))
  const last = steps.at(-1)
  let edit: StepEdit = { type: 'put', index: null, step: { kind: 'remove', columns: [name] } }
  if (isUnused) edit = { type: 'remove', index }
  else if (last?.kind === 'remove' && !last.off)
    edit = { type: 'put', index: steps.length - 1, step: { ...last, columns: [...last.columns, name] } }
  change(edit, `Removing the column ${quoted(name)}`, `Removed the column ${quoted(name)}`)
}

function retype({ origin }: ColumnDescription, type: ColumnType | undefined): void {
  if (origin) void reread.change({ columns: [{ name: origin.name, type }] }, { table: origin.table })
}

function correct(row: number, column: number, text: string): void {
  const { name } = props.description.columns[column]
  const cell = `${quoted(name)} in row ${formatCount(row + 1)}`
  change({ type: 'correct', row, column: name, text }, `Correcting ${cell}`, `Corrected ${cell}`)
}

/** For each column, the values that its corrected cells had before, by row. */
const oldValues = computed(() =>
  props.description.columns.map(
    ({ corrected }) => corrected && new Map(corrected.map(({ row, old }) => [row, old]))
  )
)

function describeCorrected(column: number, row: number | undefined): string | null {
  const old = row === undefined ? undefined : oldValues.value[column]?.get(row)
  return old === undefined ? null : `Corrected. It was ${old === null ? 'missing' : quoted(String(old))}.`
}

const profiles = computed(() => new Profiles(props.description.versionId, props.description.rowCount))
const columnIndexOf = (name: string): number => indexOfName(props.description.columns, name)

/** Dates, and the counts of a long table, make the summary under the name wider. */
function summaryWidth({ type }: ColumnDescription): number {
  return type === 'date' || props.description.rowCount >= 10_000 ? WIDE_SUMMARY_WIDTH : SUMMARY_WIDTH
}
const columns = computed(() =>
  props.description.columns.map((column) => ({
    label: column.name,
    numeric: column.type === 'number',
    sortable: true,
    holdsNames: column.type === 'category',
    minWidth: summaryWidth(column)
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

/** The rule for the listed rows. Filters become a condition, which also holds for later files. */
function ruleForListed(keep: boolean): RowRule {
  const { filters, search, isolatedRows } = listing
  const condition = filterCondition(filters, props.description.columns)
  const hasOnlyFilters = search.trim() === '' && !isolatedRows && condition.length <= MAX_FORMULA_LENGTH
  return hasOnlyFilters
    ? { type: 'put', index: null, step: { kind: 'where', condition, keep } }
    : { type: 'select', rows: between(0, count.value), keep }
}

function keepRows(rule: RowRule, rowCount: number, keep: boolean): void {
  const rows = counted(rowCount, 'row')
  change(rule, `${keep ? 'Keeping' : 'Leaving out'} ${rows}`, `${keep ? 'Kept only' : 'Left out'} ${rows}`)
  listing.showAll()
}

function saveSubset(name: string): void {
  const parent = { ...dataset.value, versionId: props.description.versionId }
  void makeSubset(parent, { name, rule: ruleForListed(true), choices: fit.choices })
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
      @keep-listed="keepRows(ruleForListed($event), count, $event)"
      @keep-selected="
        keepRows({ type: 'select', rows: selection.rows, keep: $event }, selection.rows.length, $event)
      "
      @add-step="preparing.step = { kind: $event, index: null }"
    />
    <div class="row stretch grow">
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
          :is-editable="(column) => !description.columns[column].computed"
          @edit="correct"
          @pick="(row, adding) => listing.select(() => selection.pick(row, adding))"
        >
          <template #header="{ column, tabindex }">
            <ColumnSummary
              :column="description.columns[column]"
              :row-count="description.rowCount"
              :profiles="profiles"
              :tabindex="tabindex"
              @retype="retype(description.columns[column], $event)"
              @edit-formula="editStep(stepOfFormula(description.steps, columns[column].label))"
              @rename="preparing.step = { kind: 'rename', index: null, column: columns[column].label }"
              @remove="removeColumn(description.columns[column])"
              @filter="toolbar?.addFilter(columns[column].label)"
            />
          </template>
          <template #cell="{ column, row, text }">
            <mark v-if="describeCorrected(column, row)" :title="describeCorrected(column, row) ?? ''">
              {{ text }}<span class="visually-hidden"> {{ describeCorrected(column, row) }}</span>
            </mark>
          </template>
        </VirtualTable>
      </RequestFrame>
      <StepsPanel v-if="hasStepsToShow" :description @edit="editStep" />
    </div>
    <StepDialog
      v-if="preparing.step && isCurrent"
      :description
      v-bind="preparing.step"
      @close="preparing.step = null"
    />
    <ReadingNotes :description @remedy="reread.change" @reset="reread.reset" />
  </div>
</template>

<style scoped>
mark {
  padding: 1px 4px;
  border-radius: 3px;
  background: var(--warn-soft);
  color: inherit;
  text-decoration: underline dotted var(--warn);
}
</style>

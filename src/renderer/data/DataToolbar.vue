<script setup lang="ts">
// The Data tab's toolbar: the search box, the filters, and actions on the matching rows.
import { computed, ref, shallowRef } from 'vue'
import type { DatasetDescription } from '#contract/library'
import type { Filter } from '#core/explore/filter'
import { findNamed } from '#core/named'
import { counted, formatCount } from '#core/phrases'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import type { DialogKind } from '../steps/new-step'
import PrepareMenu from '../steps/PrepareMenu.vue'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import NameDialog from '../ui/NameDialog.vue'
import RemovableChip from '../ui/RemovableChip.vue'
import SearchBox from '../ui/SearchBox.vue'
import SelectBox from '../ui/SelectBox.vue'
import { describeFilter } from './filter-words'
import FilterDialog from './FilterDialog.vue'
import { useListing } from '../state/use-listing'

/** A table with more columns than this gets a list for jumping to one. */
const MAX_COLUMNS_WITHOUT_JUMP = 12

const props = defineProps<{ description: DatasetDescription; count: number; settled: boolean }>()
const emit = defineEmits<{
  select: []
  subset: [name: string]
  addStep: [kind: DialogKind]
  keepListed: [keep: boolean]
  keepSelected: [keep: boolean]
}>()

const dataset = useDataset()
const listing = useListing()
const selection = useSelection()
const isNamingSubset = ref(false)
/** The filter being edited, or only the column for a new filter. Null while the dialog is closed. */
const editing = shallowRef<Filter | Pick<Filter, 'column'> | null>(null)

function addFilter(column: string): void {
  editing.value = { column }
}
defineExpose({ addFilter })

const selectionItems: MenuItem[] = [
  { label: 'Leave out the selected rows', run: () => emit('keepSelected', false) },
  { label: 'Keep only the selected rows', run: () => emit('keepSelected', true) },
  { label: 'Clear the selection', run: () => selection.set([]) }
]
const hasRows = computed(() => props.settled && props.count > 0)

const columnChoices = computed(() => [
  { value: null, label: 'Go to column…', disabled: true },
  ...props.description.columns.map(({ name }) => ({ value: name, label: name }))
])
const sizeLabel = computed(() => {
  const { rowCount, columns } = props.description
  const allRows = counted(rowCount, 'row')
  const rows = listing.narrowed ? `${formatCount(props.count)} of ${allRows}` : allRows
  return `${rows} · ${counted(columns.length, 'column')}`
})
const chosenRowsLabel = computed(() => {
  if (!listing.isolatedRows) return null
  const { rows, origin } = listing.isolatedRows
  const label = `Only ${counted(rows.length, 'row')}`
  return origin ? `${label}: ${origin}` : label
})

function filterLabel(filter: Filter): string {
  return describeFilter(filter, findNamed(props.description.columns, filter.column)?.type)
}

function saveFilter(filter: Filter): void {
  const index = listing.filters.findIndex((other) => other === editing.value)
  listing.filters = index < 0 ? [...listing.filters, filter] : listing.filters.with(index, filter)
}
</script>

<template>
  <div class="row">
    <SearchBox v-model="listing.search" class="search" label="Search all rows" />
    <button class="button" @click="addFilter(description.columns[0].name)">Add filter…</button>
    <button class="button" @click="$emit('addStep', 'formula')">Add column…</button>
    <PrepareMenu />
    <SelectBox
      v-if="description.columns.length > MAX_COLUMNS_WITHOUT_JUMP"
      v-model="listing.wantedColumn"
      class="column-list"
      label="Go to column"
      :choices="columnChoices"
    />
    <MenuButton v-if="selection.rows.length > 0" :items="selectionItems">
      {{ formatCount(selection.rows.length) }} selected
    </MenuButton>
    <span class="push muted figures truncate" role="status" aria-label="Rows listed">{{ sizeLabel }}</span>
  </div>
  <div v-if="listing.narrowed" class="row wrap">
    <RemovableChip v-if="chosenRowsLabel" :text="chosenRowsLabel" @remove="listing.releaseRows()" />
    <RemovableChip
      v-for="(filter, index) in listing.filters"
      :key="index"
      editable
      :text="filterLabel(filter)"
      @edit="editing = filter"
      @remove="listing.filters = listing.filters.toSpliced(index, 1)"
    />
    <button class="link small" @click="listing.showAll()">Show all rows</button>
    <button class="button small push" :disabled="!hasRows" @click="$emit('select')">Select these rows</button>
    <button class="button small" :disabled="!hasRows" @click="$emit('keepListed', true)">
      Keep only these
    </button>
    <button class="button small" :disabled="!hasRows" @click="$emit('keepListed', false)">
      Leave these out
    </button>
    <button class="button small" :disabled="!hasRows" @click="isNamingSubset = true">
      Save as a new dataset…
    </button>
  </div>
  <FilterDialog
    v-if="editing"
    :description="description"
    :start="editing"
    @submit="saveFilter"
    @close="editing = null"
  />
  <NameDialog
    v-if="isNamingSubset"
    :title="`New dataset of ${counted(count, 'row')}`"
    action="Create dataset"
    :initial="`${dataset.name} (subset)`"
    @submit="$emit('subset', $event)"
    @close="isNamingSubset = false"
  />
</template>

<style scoped>
.search {
  flex: 0 1 260px;
}
.column-list {
  width: 150px;
}
</style>

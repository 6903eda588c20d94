<script setup lang="ts">
// What narrows the list, and what can be done with the rows that are left.
import { computed, ref, shallowRef } from 'vue'
import type { DatasetDescription } from '#contract/library'
import type { Filter } from '#core/explore/filter'
import { findNamed } from '#core/named'
import { counted, formatCount } from '#core/phrases'
import { useDataset } from '../state/dataset'
import NameDialog from '../ui/NameDialog.vue'
import SearchBox from '../ui/SearchBox.vue'
import SelectBox from '../ui/SelectBox.vue'
import { filterWords } from './filter-words'
import FilterChip from './FilterChip.vue'
import FilterDialog from './FilterDialog.vue'
import { useListing } from '../state/use-listing'

const WIDE = 12

const props = defineProps<{ description: DatasetDescription; count: number; settled: boolean }>()
defineEmits<{ select: []; subset: [name: string]; addColumn: [] }>()

const dataset = useDataset()
const listing = useListing()
const naming = ref(false)
/** A filter to change, or only the column of a new one. */
const editing = shallowRef<Filter | Pick<Filter, 'column'> | null>(null)
defineExpose({ addFilter: (column: string) => (editing.value = { column }) })

const places = computed(() => [
  { value: null, label: 'Go to column…', disabled: true },
  ...props.description.columns.map(({ name }) => ({ value: name, label: name }))
])
const size = computed(() => {
  const { rowCount, columns } = props.description
  return `${listing.narrowed ? `${formatCount(props.count)} of ` : ''}${counted(rowCount, 'row')} · ${counted(columns.length, 'column')}`
})
const words = (filter: Filter): string =>
  filterWords(filter, findNamed(props.description.columns, filter.column)?.type)

function submit(filter: Filter): void {
  const index = listing.filters.findIndex((other) => other === editing.value)
  listing.filters = index < 0 ? [...listing.filters, filter] : listing.filters.with(index, filter)
}
</script>

<template>
  <div class="row">
    <SearchBox v-model="listing.search" class="search" label="Search all rows" />
    <button class="button" @click="editing = { column: description.columns[0].name }">Add filter…</button>
    <button class="button" @click="$emit('addColumn')">Add column…</button>
    <SelectBox
      v-if="description.columns.length > WIDE"
      v-model="listing.wantedColumn"
      class="places"
      label="Go to column"
      :choices="places"
    />
    <span class="push muted figures truncate" role="status" aria-label="Rows listed">{{ size }}</span>
  </div>
  <div v-if="listing.narrowed" class="row wrap">
    <FilterChip
      v-if="listing.only"
      :text="`Only ${counted(listing.only.rows.length, 'row')}${listing.only.origin ? `: ${listing.only.origin}` : ''}`"
      @remove="listing.releaseRows()"
    />
    <FilterChip
      v-for="(filter, index) in listing.filters"
      :key="index"
      editable
      :text="words(filter)"
      @edit="editing = filter"
      @remove="listing.filters = listing.filters.toSpliced(index, 1)"
    />
    <button class="link small" @click="listing.showAll()">Show all rows</button>
    <button class="button small push" :disabled="!settled || count === 0" @click="$emit('select')">
      Select these rows
    </button>
    <button class="button small" :disabled="!settled || count === 0" @click="naming = true">
      Save as a new dataset…
    </button>
  </div>
  <FilterDialog
    v-if="editing"
    :description="description"
    :start="editing"
    @submit="submit"
    @close="editing = null"
  />
  <NameDialog
    v-if="naming"
    :title="`New dataset of ${counted(count, 'row')}`"
    action="Create dataset"
    :initial="`${dataset.name} (subset)`"
    @submit="$emit('subset', $event)"
    @close="naming = false"
  />
</template>

<style scoped>
.search {
  width: 260px;
}
.places {
  width: 150px;
}
</style>

import { computed, ref, shallowRef, watch } from 'vue'
import type { ColumnDescription } from '#contract/library'
import { type Filter, testsFor } from '#core/explore/filter'
import { findNamed } from '#core/named'
import { useColumnRenames } from './column-renames'
import { defineDatasetStore } from './dataset'
import { useLibrary } from './library'
import { useSelection } from './selection'

/** Which rows the Data tab lists, and in what order. */
export const useListing = defineDatasetStore('listing', (dataset) => {
  const selection = useSelection(dataset.value)
  const renames = useColumnRenames(dataset.value)
  const search = ref('')
  const filters = shallowRef<Filter[]>([])
  const sort = shallowRef<{ column: string; descending: boolean } | null>(null)
  /**
   * A snapshot of the selection, taken when the table was limited to the selected rows. It is a copy, so that
   * clicking one of these rows does not hide the others.
   */
  const isolatedRows = shallowRef<{ rows: Int32Array; origin: string | null } | null>(null)
  /** A column to scroll to once the table is visible. */
  const wantedColumn = ref<string | null>(null)
  let isSelectingInTable = false

  function clearSearchAndFilters(): void {
    search.value = ''
    filters.value = []
  }

  watch(
    [() => selection.isolated, () => selection.rows, () => selection.origin],
    () => {
      if (isSelectingInTable) return
      isolatedRows.value = selection.isolated ? { rows: selection.rows, origin: selection.origin } : null
      // Clear the search and filters, so that all the requested rows are listed.
      if (isolatedRows.value) clearSearchAndFilters()
    },
    { immediate: true, flush: 'sync' }
  )

  /** Changes the selection from within the table, without changing which rows are listed. */
  function select(change: () => void): void {
    isSelectingInTable = true
    change()
    selection.isolated = false
    isSelectingInTable = false
  }

  /** Stops limiting the table to the isolated rows. */
  function releaseRows(): void {
    selection.isolated = false
    isolatedRows.value = null
  }

  function showAll(): void {
    releaseRows()
    clearSearchAndFilters()
  }

  /** Opens the Data tab on the rows that pass one filter. */
  function open(filter: Filter): void {
    showAll()
    filters.value = [filter]
    wantedColumn.value = filter.column
    useLibrary().tab = 'data'
  }

  /**
   * Updates the filters and the sort for a new version. Applies column renames, and drops any filter or sort that is
   * no longer valid.
   */
  function adaptToColumns(columns: ColumnDescription[]): void {
    const withCurrentName = <Choice extends { column: string }>(choice: Choice): Choice => {
      const column = renames.currentName(columns, choice.column)
      return column === choice.column ? choice : { ...choice, column }
    }
    filters.value = filters.value.map(withCurrentName).filter(({ column, test }) => {
      const type = findNamed(columns, column)?.type
      return type && testsFor[type].includes(test.kind)
    })
    const renamedSort = sort.value && withCurrentName(sort.value)
    sort.value = renamedSort && findNamed(columns, renamedSort.column) ? renamedSort : null
  }

  /** True if a search, a filter or an isolated selection may hide some rows. */
  const narrowed = computed(
    () => search.value.trim() !== '' || filters.value.length > 0 || isolatedRows.value !== null
  )

  return {
    search,
    filters,
    sort,
    isolatedRows,
    wantedColumn,
    narrowed,
    select,
    releaseRows,
    showAll,
    open,
    adaptToColumns
  }
})

export type Listing = ReturnType<typeof useListing>

import { computed, type Ref, shallowRef, watch } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { call } from '../bridge/client'
import { type RequestStatus, useQuery } from '../bridge/use-request'
import type { RowLoader } from '../ui/virtual-table'
import type { Listing } from '../state/use-listing'

export interface ListedRows {
  request: RequestStatus
  count: Readonly<Ref<number>>
  load: Readonly<Ref<RowLoader>>
  /** Returns the dataset's rows between these positions in the list. */
  between(from: number, before: number): Int32Array
}

/**
 * Tracks the rows of a dataset version that match the search and filters. It holds only their indexes, and
 * loads cells one page at a time.
 */
export function useRows(description: Readonly<Ref<DatasetDescription>>, listing: Listing): ListedRows {
  /**
   * The rows that pass the search and the filters, in sorted order. Null stands for all rows in the table's
   * order.
   */
  const matching = shallowRef<Int32Array | null>(null)

  watch(
    description,
    ({ columns }) => {
      listing.adaptToColumns(columns)
      matching.value = null
    },
    { immediate: true, flush: 'sync' }
  )

  const request = useQuery('data.rows', () => {
    const { filters, sort } = listing
    const search = listing.search.trim()
    return search || filters.length > 0 || sort
      ? { versionId: description.value.versionId, search, filters, sort }
      : undefined
  })
  watch(
    () => request.value,
    (rows) => {
      matching.value = rows
    },
    { flush: 'sync' }
  )

  const rows = computed(() => {
    const { rowCount } = description.value
    const only = listing.isolatedRows?.rows.filter((row) => row < rowCount)
    if (!only) return matching.value
    if (!matching.value) return only
    const chosen = new Uint8Array(rowCount)
    for (const row of only) chosen[row] = 1
    return matching.value.filter((row) => chosen[row])
  })
  const count = computed(() => rows.value?.length ?? description.value.rowCount)

  function between(from: number, before: number): Int32Array {
    if (rows.value) return rows.value.slice(from, before)
    const length = Math.max(0, Math.min(before, count.value) - from)
    return new Int32Array(length).map((_, index) => from + index)
  }

  /** The table loads its pages again whenever it is given a new function. */
  const load = shallowRef<RowLoader>(() => [])
  watch(
    [rows, description],
    () => {
      const { versionId } = description.value
      load.value = ({ offset, count, firstColumn, columnCount }) =>
        call('data.page', {
          versionId,
          rows: Array.from(between(offset, offset + count)),
          firstColumn,
          columnCount
        })
    },
    { immediate: true }
  )

  return { request, count, load, between }
}

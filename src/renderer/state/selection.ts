import { computed, ref, shallowRef } from 'vue'
import { defineDatasetStore } from './dataset'
import { useLibrary } from './library'

/** The rows that every chart and table of a dataset shows as selected. */
export const useSelection = defineDatasetStore('selection', () => {
  /** The selected rows' indices in the dataset, in ascending order. */
  const rows = shallowRef<Int32Array>(new Int32Array(0))
  /** Says how the rows were selected, such as "malignant, predicted benign". */
  const origin = ref<string | null>(null)
  /** True if the Data tab should list only the selected rows. */
  const isolated = ref(false)

  const selectedFlags = computed(() => {
    const flags = new Uint8Array((rows.value.at(-1) ?? -1) + 1)
    for (const row of rows.value) flags[row] = 1
    return flags
  })
  /** The selected row, if there is exactly one. */
  const single = computed(() => (rows.value.length === 1 ? rows.value[0] : null))

  function has(row: number): boolean {
    return selectedFlags.value[row] === 1
  }

  function set(chosen: ArrayLike<number>, description: string | null = null): void {
    rows.value = Int32Array.from(chosen).sort()
    origin.value = description
    if (chosen.length === 0) isolated.value = false
  }

  /**
   * Handles a click on a row. Selects only that row, or clears the selection if it was the only selected row. With
   * `adding`, toggles the row and keeps the rest of the selection.
   */
  function pick(row: number, adding = false): void {
    if (!adding) set(single.value === row ? [] : [row])
    else if (has(row)) set(rows.value.filter((other) => other !== row))
    else set([...rows.value, row])
  }

  function showInData(): void {
    isolated.value = true
    useLibrary().tab = 'data'
  }

  return { rows, origin, isolated, single, has, set, pick, showInData }
})

export type Selection = ReturnType<typeof useSelection>

import { computed, ref, shallowRef } from 'vue'
import { defineDatasetStore } from './dataset'
import { useLibrary } from './library'

/** The rows that every chart and table of a dataset shows as selected. */
export const useSelection = defineDatasetStore('selection', () => {
  /** Dataset rows, from 0, ascending. */
  const rows = shallowRef<Int32Array>(new Int32Array(0))
  /** Where they came from: "malignant, predicted benign". */
  const origin = ref<string | null>(null)
  /** The Data tab lists only these rows. */
  const isolated = ref(false)

  const members = computed(() => {
    const flags = new Uint8Array((rows.value.at(-1) ?? -1) + 1)
    for (const row of rows.value) flags[row] = 1
    return flags
  })
  const single = computed(() => (rows.value.length === 1 ? rows.value[0] : null))

  function has(row: number): boolean {
    return members.value[row] === 1
  }

  function set(chosen: ArrayLike<number>, from: string | null = null): void {
    rows.value = Int32Array.from(chosen).sort()
    origin.value = from
    if (chosen.length === 0) isolated.value = false
  }

  /** A click on one row: it becomes the selection or, when `adding`, joins or leaves it. */
  function pick(row: number, adding = false): void {
    if (adding) set(has(row) ? rows.value.filter((other) => other !== row) : [...rows.value, row])
    else set(single.value === row ? [] : [row])
  }

  function showInData(): void {
    isolated.value = true
    useLibrary().tab = 'data'
  }

  return { rows, origin, isolated, single, has, set, pick, showInData }
})

export type Selection = ReturnType<typeof useSelection>

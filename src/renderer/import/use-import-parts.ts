import { computed, ref, shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { ImportPart } from '#contract/library'
import { useQuery } from '../bridge/use-request'
import { defineReactiveState } from '../ui/reactive-state'

/** Tracks which of the chosen files, or of one file's sheets, are stacked. */
export const useImportParts = defineReactiveState((files: ChosenFile[]) => {
  const allSheets = ref(false)
  const isStack = computed(() => files.length > 1 || allSheets.value)
  const listing = useQuery('import.parts', () =>
    isStack.value ? { files: files.map(({ handle }) => handle), allSheets: allSheets.value } : undefined
  )
  const offered = computed(() => listing.value ?? [])
  /** The user's own ticks, by the part's index. Without one, a part is ticked if it fits the others. */
  const ticks = shallowRef(new Map<number, boolean>())
  const isTicked = (index: number): boolean => ticks.value.get(index) ?? offered.value[index].kind === 'fits'

  function toggle(index: number): void {
    ticks.value = new Map(ticks.value).set(index, !isTicked(index))
  }

  /** The parts to read. Empty while they are being listed. */
  const chosen = computed((): Pick<ImportPart, 'file' | 'sheet'>[] => {
    if (!isStack.value) return [{ file: files[0].handle }]
    return offered.value.filter((_, index) => isTicked(index)).map(({ file, sheet }) => ({ file, sheet }))
  })

  /** The files that hold other tables, and so are offered as datasets of their own afterwards. */
  const leftOver = computed(() => {
    const others = offered.value.filter(
      ({ kind, sheet }, index) => kind === 'other' && !sheet && !isTicked(index)
    )
    return files.filter(({ handle }) => others.some(({ file }) => file === handle))
  })

  return { allSheets, isStack, listing, offered, isTicked, toggle, chosen, leftOver, namesFiles: ref(false) }
})

export type ImportParts = ReturnType<typeof useImportParts>

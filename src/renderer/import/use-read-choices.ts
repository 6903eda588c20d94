import { computed, type ComputedRef, shallowRef } from 'vue'
import { changeReadOptions, type ReadOptions } from '#core/table/read-options'

export interface ReadChoices {
  options: ComputedRef<ReadOptions>
  canUndo: ComputedRef<boolean>
  change(change: Partial<ReadOptions>): void
  undo(): void
  reset(): void
}

/** The user's read options for one file, with an undo history. */
export function useReadChoices(): ReadChoices {
  const steps = shallowRef<ReadOptions[]>([])
  const options = computed(() => steps.value.at(-1) ?? {})
  const addStep = (next: ReadOptions): void => {
    steps.value = [...steps.value, next]
  }
  return {
    options,
    canUndo: computed(() => steps.value.length > 0),
    change: (change) => addStep(changeReadOptions(options.value, change)),
    undo: () => {
      steps.value = steps.value.slice(0, -1)
    },
    reset: () => addStep({})
  }
}

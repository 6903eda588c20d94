import { computed, ref } from 'vue'
import { findNamed } from '#core/named'
import { hasClasses } from '#core/tasks/by-task'
import { useStoreQuery } from '../../bridge/use-request'
import { useFit } from '../../model-state/use-fit'
import { defineDatasetStore } from '../../state/dataset'

/** Whether the target of the model on show can be typed in, how many rows lack it, and whether the dialog is open. */
export const useLabelling = defineDatasetStore('labelling', (dataset) => {
  const fit = useFit(dataset.value)
  const description = useStoreQuery('dataset.describe', () => ({ versionId: dataset.value.versionId }))
  const target = computed(() => {
    const fitted = fit.shown?.fittedTarget
    return hasClasses(fitted) ? findNamed(description.value?.columns, fitted.name) : undefined
  })
  const isPossible = computed(() => target.value !== undefined && !target.value.computed)
  return {
    isPossible,
    unlabelledCount: computed(() => (isPossible.value ? (target.value?.missing ?? 0) : 0)),
    isOpen: ref(false)
  }
})

import { shallowReactive, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { useFit } from './use-fit'

function dataAndTargetKey({ versionId, fittedTarget }: ModelSummary): string {
  return JSON.stringify([versionId, fittedTarget.task, fittedTarget.name])
}

/**
 * Returns a function that tells whether an earlier model's picture or metrics may be shown, marked as outdated, while
 * the results for `model` load. This is allowed within a series of refits on the same data and target, so that moving
 * a slider does not blank the tab.
 */
export function useStandIns(model: () => ModelSummary): (modelId: number) => boolean {
  const fit = useFit()
  /** The ids of the models in the current series of refits. */
  const series = shallowReactive(new Set([model().id]))
  watch(
    model,
    (current, previous) => {
      if (current.id === previous.id) return
      if (fit.isOpened || dataAndTargetKey(current) !== dataAndTargetKey(previous)) series.clear()
      series.add(current.id)
    },
    { flush: 'sync' }
  )
  return (modelId) => series.has(modelId)
}

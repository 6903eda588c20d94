import { shallowReactive, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { useFit } from './use-fit'

function subjectOf({ versionId, fittedTarget }: ModelSummary): string {
  return JSON.stringify([versionId, fittedTarget.task, fittedTarget.name])
}

/**
 * Says whether an earlier model's picture or scores may stand in, marked as such, while those of `model` are on their
 * way. That holds along a series of refits on the same data and target, so that a moving slider does not blank the tab.
 */
export function useStandIns(model: () => ModelSummary): (modelId: number) => boolean {
  const fit = useFit()
  const series = shallowReactive(new Set([model().id]))
  watch(
    model,
    (now, before) => {
      if (now.id === before.id) return
      if (fit.isOpened || subjectOf(now) !== subjectOf(before)) series.clear()
      series.add(now.id)
    },
    { flush: 'sync' }
  )
  return (modelId) => series.has(modelId)
}

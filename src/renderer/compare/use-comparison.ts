import { computed, type Ref, shallowReactive, watch } from 'vue'
import type { KnownEvaluations } from '#contract/compare'
import type { ModelSummary } from '#contract/models'
import { comparisonKey } from '#core/evaluate/comparability'
import type { Evaluations } from '#core/evaluate/evaluation'
import { type RequestStatus, useQuery } from '../bridge/use-request'
import { useComparing } from '../state/comparing'
import { useDataset } from '../state/dataset'
import { foldsDone } from '../state/folds'
import { useLibrary } from '../state/library'
import { useSavedModels } from '../state/saved-models'
import { useChoice } from '../ui/choice'

/** A score that is missing is still on its way. One that is null does not exist. */
export type ScoresById = ReadonlyMap<number, Partial<Evaluations>>

export interface Comparison {
  list: RequestStatus
  /** Null until the list has arrived. */
  models: Readonly<Ref<ModelSummary[] | null>>
  scoring: RequestStatus
  scores: ScoresById
  /** Those whose cross-validation waits to be asked for. */
  deferred: Readonly<Ref<ModelSummary[]>>
  tickedIds: Ref<number[]>
  /** In the order of their saving. */
  ticked: Readonly<Ref<ModelSummary[]>>
}

export function useComparison(): Comparison {
  const library = useLibrary()
  const list = useSavedModels(useDataset().value.id)
  const models = computed(() => list.value)
  const scores = shallowReactive(new Map<number, Partial<Evaluations>>())
  const deferredIds = shallowReactive(new Set<number>())
  function learn({ modelId, scores: own, foldsDeferred }: KnownEvaluations): void {
    scores.set(modelId, { ...scores.get(modelId), ...own })
    if (foldsDeferred) deferredIds.add(modelId)
    else deferredIds.delete(modelId)
  }
  const scoring = useQuery(
    'compare.scores',
    () => (models.value?.length ? { modelIds: models.value.map(({ id }) => id) } : undefined),
    { onUpdate: learn }
  )
  watch(foldsDone, () => deferredIds.size > 0 && scoring.retry())
  const deferred = computed(() => models.value?.filter(({ id }) => deferredIds.has(id)) ?? [])

  /** Until the user ticks, the newest model and its newest like one stand in. */
  const tickedIds = useChoice<number[]>((chosen) => {
    const all = models.value ?? []
    const newest = all.at(-1)
    if (chosen || !newest) return chosen ?? []
    const alike = all.filter((model) => comparisonKey(model) === comparisonKey(newest))
    return (alike.length > 1 ? alike : all).slice(-2).map(({ id }) => id)
  })
  // A model that has just been saved in Fit is what the user has come to see.
  let newestSeen = 0
  watch(
    () => models.value?.at(-1)?.id ?? 0,
    (id) => {
      if (id > newestSeen && library.tab !== 'compare') tickedIds.value = null
      newestSeen = Math.max(newestSeen, id)
    }
  )
  const comparing = useComparing()
  watch(
    () => comparing.wanted?.every((id) => models.value?.some((model) => model.id === id)),
    (listed) => {
      if (listed) [tickedIds.value, comparing.wanted] = [comparing.wanted ?? [], null]
    },
    { immediate: true, flush: 'post' }
  )
  const ticked = computed(() => models.value?.filter(({ id }) => tickedIds.value.includes(id)) ?? [])

  return { list, models, scoring, scores, deferred, tickedIds, ticked }
}

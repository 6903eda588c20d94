import { computed, type Ref, shallowReactive, watch } from 'vue'
import type { KnownEvaluations } from '#contract/compare'
import type { ModelSummary } from '#contract/models'
import { comparisonKey } from '#core/evaluate/comparability'
import type { Evaluations } from '#core/evaluate/evaluation'
import { type RequestStatus, useQuery } from '../bridge/use-request'
import { useComparing } from '../state/comparing'
import { useDataset } from '../state/dataset'
import { crossValidationsDone } from '../state/folds'
import { useLibrary } from '../state/library'
import { useSavedModels } from '../state/saved-models'
import { useChoice } from '../ui/choice'

/**
 * The evaluations of each model, by model id. An evaluation is undefined while it is loading, and null if it does not
 * exist.
 */
export type EvaluationsById = ReadonlyMap<number, Partial<Evaluations>>

export interface Comparison {
  list: RequestStatus
  /** The dataset's saved models, or null until the list has arrived. */
  models: Readonly<Ref<ModelSummary[] | null>>
  scoring: RequestStatus
  evaluations: EvaluationsById
  /** The models whose cross-validation is deferred until the user starts it. */
  deferred: Readonly<Ref<ModelSummary[]>>
  tickedIds: Ref<number[]>
  /** The ticked models, in the order in which they were saved. */
  ticked: Readonly<Ref<ModelSummary[]>>
}

/** The Compare tab's state: the saved models, their evaluations as they arrive, and which models are ticked. */
export function useComparison(): Comparison {
  const library = useLibrary()
  const list = useSavedModels(useDataset().value.id)
  const models = computed(() => list.value)
  const evaluations = shallowReactive(new Map<number, Partial<Evaluations>>())
  const deferredIds = shallowReactive(new Set<number>())
  function receiveEvaluations({ modelId, scores, foldsDeferred }: KnownEvaluations): void {
    evaluations.set(modelId, { ...evaluations.get(modelId), ...scores })
    if (foldsDeferred) deferredIds.add(modelId)
    else deferredIds.delete(modelId)
  }
  const scoring = useQuery(
    'compare.scores',
    () => (models.value?.length ? { modelIds: models.value.map(({ id }) => id) } : undefined),
    { onUpdate: receiveEvaluations }
  )
  watch(crossValidationsDone, () => {
    if (deferredIds.size > 0) scoring.retry()
  })
  const deferred = computed(() => models.value?.filter(({ id }) => deferredIds.has(id)) ?? [])

  /**
   * By default, two models are ticked: the newest, and the newest one that is comparable to it. If none is
   * comparable, the two newest are ticked.
   */
  const tickedIds = useChoice<number[]>((chosen) => {
    if (chosen) return chosen
    const saved = models.value ?? []
    const newest = saved.at(-1)
    if (!newest) return []
    const comparable = saved.filter((model) => comparisonKey(model) === comparisonKey(newest))
    const candidates = comparable.length > 1 ? comparable : saved
    return candidates.slice(-2).map(({ id }) => id)
  })
  // When a model is saved in another tab, reset the selection to its default, so that it includes the new model.
  let newestSeenId = 0
  watch(
    () => models.value?.at(-1)?.id ?? 0,
    (id) => {
      if (id > newestSeenId && library.tab !== 'compare') tickedIds.value = null
      newestSeenId = Math.max(newestSeenId, id)
    }
  )
  // Other components can request a comparison through `useComparing`. Tick those models once they are all in the
  // list.
  const comparing = useComparing()
  watch(
    () => comparing.wanted?.every((id) => models.value?.some((model) => model.id === id)),
    (areAllListed) => {
      if (!areAllListed) return
      tickedIds.value = comparing.wanted ?? []
      comparing.wanted = null
    },
    { immediate: true, flush: 'post' }
  )
  const ticked = computed(() => models.value?.filter(({ id }) => tickedIds.value.includes(id)) ?? [])

  return { list, models, scoring, evaluations, deferred, tickedIds, ticked }
}

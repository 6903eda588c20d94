// The requests for a model's evaluations, which the panels of the Fit tab share.
import { createInjectionState, refThrottled, watchDebounced } from '@vueuse/core'
import { computed, reactive, ref, type Ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { call } from '../../bridge/client'
import { type Query, useQuery } from '../../bridge/use-request'
import { useFit } from '../../model-state/use-fit'
import { useStandIns } from '../../model-state/use-stand-ins'
import { useYardsticks } from '../../model-state/use-yardsticks'
import { retryAfterFolds } from '../../state/folds'

/**
 * A model has settled when no newer model arrives for this long. The delay exceeds the pauses between fits while a
 * slider moves.
 */
const SETTLE_MILLISECONDS = 350

/**
 * The minimum time between holdout evaluations while a slider moves. It leaves processor time for drawing the picture.
 */
const THROTTLE_MILLISECONDS = 300

export interface DisplayedEvaluation {
  scores: Evaluation
  /**
   * True if the evaluation belongs to the previous fit, and is shown until the new one arrives. It must then be
   * dimmed, with its buttons disabled.
   */
  isStandIn: boolean
}

export interface ScoreState {
  /** The model once it has settled, and null before. All requests except the holdout request wait for it. */
  settledModel: Readonly<Ref<ModelSummary | null>>
  /**
   * The settled model, once its cross-validation is done. A request that needs the folds would otherwise fit them
   * twice.
   */
  validatedModel: Readonly<Ref<ModelSummary | null>>
  requests: Record<TestSet, Query<'scores.source'>>
  displayed: Record<TestSet, DisplayedEvaluation | null>
  /** The results of other kinds of model on the same rows. They are computed only if the user asks for them. */
  yardsticks: Query<'scores.yardsticks'>
  /** The test set that the headline describes. */
  leadingTestSet: Readonly<Ref<TestSet>>
}

function useSettledModel(model: () => ModelSummary): ScoreState['settledModel'] {
  const fit = useFit()
  const isChanging = (): boolean => fit.request.busy || fit.search !== null
  const settledId = ref(isChanging() ? null : model().id)
  const modelId = computed(() => model().id)
  watchDebounced(
    [modelId, isChanging],
    ([id, changing]) => {
      if (!changing) settledId.value = id
    },
    { debounce: SETTLE_MILLISECONDS }
  )
  return computed(() => (settledId.value === model().id ? model() : null))
}

/** A refitted model has no held-out rows left, but it keeps the evaluation from before the refit. */
function hasHoldoutEvaluation({ holdoutRows, settings }: ModelSummary): boolean {
  return holdoutRows > 0 || (settings.refit && settings.holdout > 0)
}

function createScoreState(model: () => ModelSummary): ScoreState {
  const settledModel = useSettledModel(model)
  const modelId = computed(() => model().id)
  const throttledId = refThrottled(modelId, THROTTLE_MILLISECONDS)

  const holdout = useQuery('scores.source', () => ({ modelId: modelId.value, source: 'holdout' as const }), {
    paused: () => throttledId.value !== modelId.value
  })
  const crossValidation = useQuery(
    'scores.source',
    () =>
      settledModel.value ? { modelId: settledModel.value.id, source: 'crossValidation' as const } : undefined,
    // The headline's score comes from the holdout, so the folds do not compete with it for the processor.
    { paused: () => holdout.busy }
  )

  const mayStandIn = useStandIns(model)
  function evaluationToDisplay({ value, earlier }: Query<'scores.source'>): DisplayedEvaluation | null {
    if (value) return { scores: value, isStandIn: false }
    if (earlier?.value && mayStandIn(earlier.asked.modelId)) return { scores: earlier.value, isStandIn: true }
    return null
  }

  // A cross-validation that the user cancels is deferred, so that it does not start again until they ask for it.
  watch(
    () => (crossValidation.cancelled ? settledModel.value?.id : undefined),
    async (cancelledId) => {
      if (!cancelledId) return
      await call('scores.deferFolds', { modelId: cancelledId })
      crossValidation.retry()
    }
  )

  const yardstickChoice = useYardsticks()
  const yardsticks = useQuery('scores.yardsticks', () =>
    settledModel.value ? { modelId: settledModel.value.id, compute: yardstickChoice.wanted } : undefined
  )
  retryAfterFolds(crossValidation, yardsticks)

  return {
    settledModel,
    validatedModel: computed(() => (crossValidation.value ? settledModel.value : null)),
    requests: { holdout, crossValidation },
    displayed: reactive({
      holdout: computed(() => evaluationToDisplay(holdout)),
      crossValidation: computed(() => evaluationToDisplay(crossValidation))
    }),
    yardsticks,
    leadingTestSet: computed(() => (hasHoldoutEvaluation(model()) ? 'holdout' : 'crossValidation'))
  }
}

const [provideScores, injectScores] = createInjectionState(createScoreState)

export { provideScores }
export const useScores = injectScores as () => ScoreState

import { createInjectionState, refThrottled, watchDebounced } from '@vueuse/core'
import { computed, reactive, ref, type Ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { call } from '../../bridge/client'
import { type Query, useQuery } from '../../bridge/use-request'
import { retryAfterFolds } from '../../state/folds'
import { useFit } from '../../model-state/use-fit'
import { useStandIns } from '../../model-state/use-stand-ins'
import { useYardsticks } from '../../model-state/use-yardsticks'

/** Longer than the pauses between the fits of a moving slider. */
const PAUSE_MILLISECONDS = 350

/** While a slider moves, the held-out score follows at this pace, which leaves the processor to the picture. */
const PACE_MILLISECONDS = 300

export interface Shown {
  scores: Evaluation
  /** They are the previous fit's, and stand in until this model's arrive. They must be dimmed, with no button on. */
  isStandIn: boolean
}

export interface ScoreState {
  /** The model, once no newer one has come for a moment. All but the held-out score wait for that. */
  settled: Readonly<Ref<ModelSummary | null>>
  /** The settled model, once its folds are done: asking for more of them sooner would fit them twice. */
  validated: Readonly<Ref<ModelSummary | null>>
  requests: Record<TestSet, Query<'scores.source'>>
  shown: Record<TestSet, Shown | null>
  /** The settled model's, once they have been asked for. */
  yardsticks: Query<'scores.yardsticks'>
  /** The rows that the headline speaks of. */
  leading: Readonly<Ref<TestSet>>
}

function scoresOf(model: () => ModelSummary): ScoreState {
  const fit = useFit()
  const changing = (): boolean => fit.request.busy || fit.search !== null
  const settledId = ref(changing() ? null : model().id)
  const modelId = computed(() => model().id)
  watchDebounced([modelId, changing], ([id, busy]) => busy || (settledId.value = id), {
    debounce: PAUSE_MILLISECONDS
  })
  const settled = computed(() => (settledId.value === model().id ? model() : null))
  const pacedId = refThrottled(modelId, PACE_MILLISECONDS)

  const holdout = useQuery('scores.source', () => ({ modelId: modelId.value, source: 'holdout' as const }), {
    paused: () => pacedId.value !== modelId.value
  })
  const crossValidation = useQuery('scores.source', () =>
    settled.value ? { modelId: settled.value.id, source: 'crossValidation' as const } : undefined
  )
  const mayStandIn = useStandIns(model)
  function shownOf({ value, earlier }: Query<'scores.source'>): Shown | null {
    if (value) return { scores: value, isStandIn: false }
    return earlier?.value && mayStandIn(earlier.asked.modelId)
      ? { scores: earlier.value, isStandIn: true }
      : null
  }
  watch(
    () => crossValidation.cancelled && settled.value?.id,
    (id) => id && call('scores.deferFolds', { modelId: id }).then(crossValidation.retry)
  )
  const asked = useYardsticks()
  const yardsticks = useQuery('scores.yardsticks', () =>
    settled.value ? { modelId: settled.value.id, compute: asked.wanted } : undefined
  )
  retryAfterFolds(crossValidation, yardsticks)
  return {
    settled,
    validated: computed(() => (crossValidation.value ? settled.value : null)),
    yardsticks,
    shown: reactive({
      holdout: computed(() => shownOf(holdout)),
      crossValidation: computed(() => shownOf(crossValidation))
    }),
    leading: computed(() =>
      model().holdoutRows > 0 || (model().settings.refit && model().settings.holdout > 0)
        ? 'holdout'
        : 'crossValidation'
    ),
    requests: { holdout, crossValidation }
  }
}

const [provideScores, injectScores] = createInjectionState(scoresOf)

/** The headline and the Performance panel share one set of requests. */
export { provideScores }
export const useScores = injectScores as () => ScoreState

import { createInjectionState, refThrottled, watchDebounced } from '@vueuse/core'
import { computed, ref, type Ref, shallowReactive, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { call } from '../../bridge/client'
import { type Request, useQuery } from '../../bridge/use-request'
import { retryAfterFolds } from '../../state/folds'
import { useFit } from '../state/use-fit'
import { useYardsticks } from '../state/use-yardsticks'

/** Longer than the gaps between the fits of a moving slider. */
const PAUSE_MILLISECONDS = 350

/** While a slider moves, the held-out score follows at this pace, which leaves the processor to the picture. */
const PACE_MILLISECONDS = 300

/** Scores with the model that they are of, which during a refit is not yet the latest. */
export interface Shown {
  modelId: number
  scores: Evaluation
}

export interface ScoreState {
  /** The model, once no newer one has come for a moment. All but the held-out score wait for that. */
  settled: Readonly<Ref<ModelSummary | null>>
  /** The settled model, once its folds are done: asking for more of them sooner would fit them twice. */
  validated: Readonly<Ref<ModelSummary | null>>
  requests: Record<TestSet, Request<'scores.source'>>
  shown: Record<TestSet, Shown | null>
  /** The settled model's, once they have been asked for. */
  yardsticks: Request<'scores.yardsticks'>
  /** The rows that the headline speaks of. */
  leading: Readonly<Ref<TestSet>>
}

function scoresOf(model: () => ModelSummary): ScoreState {
  const fit = useFit()
  const changing = (): boolean => fit.request.busy || fit.searching
  const settledId = ref(changing() ? null : model().id)
  const modelId = computed(() => model().id)
  watchDebounced([modelId, changing], ([id, busy]) => busy || (settledId.value = id), {
    debounce: PAUSE_MILLISECONDS
  })
  const settled = computed(() => (settledId.value === model().id ? model() : null))
  const pacedId = refThrottled(modelId, PACE_MILLISECONDS)

  const shown = shallowReactive<ScoreState['shown']>({ holdout: null, crossValidation: null })
  const follow = (source: TestSet, idOf: () => number | undefined): Request<'scores.source'> => {
    const input = (): { modelId: number; source: TestSet } | undefined => {
      const modelId = idOf()
      return modelId === undefined ? undefined : { modelId, source }
    }
    const request = useQuery('scores.source', input, {
      onResult: (scores, { modelId }) => (shown[source] = scores && { modelId, scores })
    })
    // An earlier model's score may stand in, dimmed, only while its successor is on the way and about the same thing.
    watch(
      () => request.failure !== null || request.cancelled,
      (lost) => lost && (shown[source] = null)
    )
    watch(
      () => `${model().fittedTarget.task} ${model().fittedTarget.name}`,
      () => (shown[source] = null)
    )
    return request
  }
  const holdout = follow('holdout', () => pacedId.value)
  const crossValidation = follow('crossValidation', () => settled.value?.id)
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
    validated: computed(() => (shown.crossValidation?.modelId === settled.value?.id ? settled.value : null)),
    yardsticks,
    shown,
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

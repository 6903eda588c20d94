<script setup lang="ts">
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { meanOf } from '#core/numeric/statistics'
import { metrics } from '#core/tasks/metrics'
import { describeLearningCurve } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { useQuery } from '../../bridge/use-request'
import LineChart, { type Line } from '../../charts/LineChart.vue'
import { act, isActing } from '../../state/actions'
import RequestFrame from '../../ui/RequestFrame.vue'
import { modelLook } from '../../model-parts/model-lines'

/** Null while the model is still changing. */
const props = defineProps<{ model: ModelSummary | null }>()

const key = computed(() => `learning curve ${props.model?.id}`)
const request = useQuery('scores.learningCurve', () =>
  props.model && !isActing(key.value) ? { modelId: props.model.id, compute: false } : undefined
)

function draw({ id: modelId, name }: ModelSummary): void {
  void act({ key: key.value, title: `Drawing the learning curve of “${name}”` }, async ({ call }) => {
    await call('scores.learningCurve', { modelId, compute: true })
    return `The learning curve of “${name}” is ready.`
  })
}

const curve = computed(() => request.value)
const lines = computed((): Line[] => {
  if (!curve.value) return []
  const { points, metric } = curve.value
  return (['unseen', 'own'] as const).map((key, place) => ({
    ...modelLook(place),
    label: key === 'unseen' ? 'on unseen rows' : 'on its own training rows',
    marker: key === 'unseen' ? 'circle' : 'triangle',
    points: points.map(({ rows, [key]: scores }) => ({
      x: rows,
      y: meanOf(scores),
      note: `folds: ${formatMetric(metric, Math.min(...scores))} to ${formatMetric(metric, Math.max(...scores))}`
    }))
  }))
})
const caption = computed(
  () =>
    `Mean of ${curve.value?.points[0].unseen.length} folds of the training rows, by the plain score${curve.value?.unfinished ? '. Some fits did not finish' : ''}`
)
</script>

<template>
  <section class="stack" aria-label="Learning curve">
    <h3>Would more rows help? <span class="muted">· learning curve</span></h3>
    <RequestFrame :request="request">
      <div v-if="curve" class="stack">
        <p role="status">{{ describeLearningCurve(curve) }}</p>
        <LineChart
          title="Learning curve"
          untitled
          :caption="caption"
          :x="{ title: 'Training rows', min: 0, whole: true }"
          :y="{ title: metrics[curve.metric].label, share: metrics[curve.metric].unit === 'share' }"
          :lines="lines"
        />
      </div>
      <div v-else class="row wrap">
        <button class="button" :disabled="!model || isActing(key)" @click="model && draw(model)">
          Draw the learning curve
        </button>
        <span class="small muted"
          >It fits on growing parts of the rows, which takes about twice as long as cross-validation.</span
        >
      </div>
    </RequestFrame>
  </section>
</template>

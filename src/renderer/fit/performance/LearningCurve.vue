<script setup lang="ts">
// Shows how the metric changes as the model is fitted on more rows, or offers to measure that.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { meanOf } from '#core/numeric/statistics'
import { metrics } from '#core/tasks/metrics'
import type { ChartLine } from '#presentation/charts/description'
import { describeLearningCurve } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { useQuery } from '../../bridge/use-request'
import LineChart from '../../charts/LineChart.vue'
import { act, isActing } from '../../state/actions'
import RequestFrame from '../../ui/RequestFrame.vue'
import { themedLineStyle } from '../../model-parts/line-style'

/** `model` is null while the model is still changing. */
const props = defineProps<{ model: ModelSummary | null }>()

const actionKey = computed(() => `learning curve ${props.model?.id}`)
const request = useQuery('scores.learningCurve', () =>
  props.model && !isActing(actionKey.value) ? { modelId: props.model.id, compute: false } : undefined
)

function draw({ id: modelId, name }: ModelSummary): void {
  void act({ key: actionKey.value, title: `Drawing the learning curve of “${name}”` }, async ({ call }) => {
    await call('scores.learningCurve', { modelId, compute: true })
    return `The learning curve of “${name}” is ready.`
  })
}

const curve = computed(() => request.value)

const lines = computed((): ChartLine[] => {
  if (!curve.value) return []
  const { points, metric } = curve.value
  function meanPoint(rowCount: number, foldValues: number[]): ChartLine['points'][number] {
    const min = formatMetric(metric, Math.min(...foldValues))
    const max = formatMetric(metric, Math.max(...foldValues))
    return { x: rowCount, y: meanOf(foldValues), note: `folds: ${min} to ${max}` }
  }
  return [
    {
      ...themedLineStyle(0),
      label: 'on unseen rows',
      marker: 'circle',
      points: points.map((point) => meanPoint(point.rows, point.unseen))
    },
    {
      ...themedLineStyle(1),
      label: 'on its own training rows',
      marker: 'triangle',
      points: points.map((point) => meanPoint(point.rows, point.own))
    }
  ]
})

const caption = computed(() => {
  if (!curve.value) return ''
  const { points, unfinished } = curve.value
  const basis = `Mean of ${points[0].unseen.length} folds of the training rows, without probabilities or a chosen threshold`
  return unfinished ? `${basis}. Some fits did not finish` : basis
})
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
        <button class="button" :disabled="!model || isActing(actionKey)" @click="model && draw(model)">
          Draw the learning curve
        </button>
        <span class="small muted"
          >It fits on growing parts of the rows, which takes about twice as long as cross-validation.</span
        >
      </div>
    </RequestFrame>
  </section>
</template>

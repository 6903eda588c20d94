<script setup lang="ts">
// A summary of the model used for predictions. The default slot takes the model selector.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { metricInWords } from '#core/tasks/metrics'
import { describeContext, scoreTitle } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { describeModel } from '#presentation/model'
import { formatMoment } from '#presentation/moments'
import { formatNumber } from '#presentation/numbers'
import { describePurpose } from '#presentation/outliers'
import { useQuery } from '../bridge/use-request'
import ExportModelMenu from '../export/ExportModelMenu.vue'
import VerdictBadge from '../model-parts/VerdictBadge.vue'
import { classNames } from '../model-state/classes'

const props = defineProps<{ model: ModelSummary }>()

/**
 * The test set whose metric is shown. Cross-validation can be slow, so it is used only for an imported model without
 * a holdout, whose results are already stored.
 */
const source = computed(() =>
  props.model.versionId === null && props.model.settings.holdout === 0 ? 'crossValidation' : 'holdout'
)
const evaluationQuery = useQuery('scores.source', () => ({ modelId: props.model.id, source: source.value }))
const quality = computed(() => {
  const evaluation = evaluationQuery.value
  if (!evaluation) return null
  const { goal } = evaluation
  const title = scoreTitle(source.value, evaluation, metricInWords(goal))
  return { text: `${title}: ${formatMetric(goal, evaluation[goal])}`, context: describeContext(evaluation) }
})

/** Only a model of two classes has a threshold. */
const decisionRule = computed(() => {
  const { threshold, hasProbabilities } = props.model
  const classes = classNames(props.model)
  if (classes.length !== 2) return null
  const condition = hasProbabilities ? 'from a probability of' : 'above a score of'
  return `“${classes[1]}” ${condition} ${formatNumber(threshold)}`
})
</script>

<template>
  <div class="stack gap-6 breaks">
    <h2 class="small">Model</h2>
    <slot />
    <div class="small muted">
      <p>{{ describePurpose(model.fittedTarget) }} from {{ counted(model.features.length, 'feature') }}</p>
      <p>{{ describeModel(model) }} · {{ formatMoment(model.createdAt) }}</p>
      <p v-if="decisionRule">{{ decisionRule }}</p>
      <template v-if="quality">
        <p>{{ quality.text }}</p>
        <p>{{ quality.context }}</p>
      </template>
      <p v-if="model.notes" class="notes" :title="model.notes">{{ model.notes }}</p>
    </div>
    <slot name="remark" />
    <div class="row">
      <VerdictBadge v-if="model.status.verdict === 'unfinished'" class="small" verdict="unfinished" />
      <span class="push" />
      <ExportModelMenu :model="model" />
    </div>
  </div>
</template>

<style scoped>
.notes {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
  font-style: italic;
}
</style>

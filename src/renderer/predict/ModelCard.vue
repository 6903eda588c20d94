<script setup lang="ts">
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { metricInWords } from '#core/tasks/metrics'
import { describeContext, scoreTitle } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatNumber } from '#presentation/numbers'
import { useQuery } from '../bridge/use-request'
import ExportModelMenu from '../export/ExportModelMenu.vue'
import VerdictBadge from '../model-parts/VerdictBadge.vue'
import { classNames } from '../model-state/classes'
import { describePurpose } from '#presentation/outliers'

const props = defineProps<{ model: ModelSummary }>()

/** Cross-validation may take long, so a model with data is only asked for its holdout. */
const source = computed(() =>
  props.model.versionId === null && props.model.settings.holdout === 0 ? 'crossValidation' : 'holdout'
)
const scores = useQuery('scores.source', () => ({ modelId: props.model.id, source: source.value }))
const score = computed(() => {
  if (!scores.value) return null
  const name = scores.value.goal
  return {
    text: `${scoreTitle(source.value, scores.value, metricInWords(name))}: ${formatMetric(name, scores.value[name])}`,
    context: describeContext(scores.value)
  }
})

const rule = computed(() => {
  const { threshold, hasProbabilities } = props.model
  const classes = classNames(props.model)
  if (classes.length !== 2) return null
  return `“${classes[1]}” ${hasProbabilities ? 'from a probability of' : 'above a score of'} ${formatNumber(threshold)}`
})
</script>

<template>
  <div class="stack gap-6 breaks">
    <h2 class="small">Model</h2>
    <slot />
    <div class="small muted">
      <p>{{ describePurpose(model.fittedTarget) }} from {{ counted(model.features.length, 'feature') }}</p>
      <p v-if="rule">{{ rule }}</p>
      <template v-if="score">
        <p>{{ score.text }}</p>
        <p>{{ score.context }}</p>
      </template>
      <p v-if="model.notes" class="notes" :title="model.notes">{{ model.notes }}</p>
    </div>
    <slot name="remark" />
    <div class="row">
      <VerdictBadge class="small" :verdict="model.status.verdict" />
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

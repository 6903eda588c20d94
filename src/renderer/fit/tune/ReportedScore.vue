<script setup lang="ts">
// Shows an unbiased metric for the tuned model, measured on the holdout or else by nested cross-validation.
import { computed } from 'vue'
import { metricInWords } from '#core/tasks/metrics'
import { describeContext, describeRows, flattersScore, scoreTitle } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { useQuery } from '../../bridge/use-request'
import { awaitsFolds, retryAfterFolds } from '../../state/folds'
import NoticeBox from '../../ui/NoticeBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import StatTile from '../../ui/StatTile.vue'
import DeferredFolds from '../../model-parts/DeferredFolds.vue'
import { useFit } from '../../model-state/use-fit'

const fit = useFit()

const model = computed(() => (fit.outdated ? null : fit.model))
const source = computed(() => (fit.settings?.holdout ? 'holdout' : 'crossValidation'))
const scores = useQuery('scores.source', () =>
  model.value ? { modelId: model.value.id, source: source.value } : undefined
)
retryAfterFolds(scores)
/** A note that explains why the metric should not be reported, even though the search did not use the test rows. */
const warning = computed(() =>
  scores.value?.notes.find((note) => flattersScore(note) || note.code === 'no-better-than-baseline')
)
const whyItIsFair = computed(() =>
  source.value === 'holdout' ? ' that the search never saw' : ', each fold with a search of its own'
)
</script>

<template>
  <section class="reported" aria-label="The score to report">
    <NoticeBox v-if="fit.request.failure" :message="fit.request.failure.message" />
    <p v-else-if="!model" class="small muted">
      {{ fit.request.busy ? 'Fitting the model…' : 'Press Fit for the score to report.' }}
    </p>
    <DeferredFolds
      v-else-if="awaitsFolds(scores)"
      class="small"
      :models="[model]"
      :message="scores.failure?.message"
    />
    <RequestFrame v-else :request="scores">
      <template v-if="scores.value">
        <StatTile
          :label="scoreTitle(source, scores.value, metricInWords(scores.value.goal))"
          :value="formatMetric(scores.value.goal, scores.value[scores.value.goal])"
          :context="describeContext(scores.value)"
        />
        <NoticeBox
          v-if="warning"
          class="small"
          :message="warning.message"
          :remedies="warning.remedies"
          @remedy="fit.apply"
        />
        <p v-else-if="scores.value.estimate === 'optimistic'" class="small warn">
          Not a score to report. Nested folds are fair only for the best cell of a finished search, and only
          if no other setting was chosen on these rows. Hold out some rows and tune again for a fair one.
        </p>
        <p v-else class="small muted">
          <strong>The score to report</strong>: {{ describeRows(scores.value) }}{{ whyItIsFair }}.
        </p>
      </template>
      <p v-else-if="!scores.busy" class="small warn">
        With no holdout and no folds, there is no fair score. Turn one on under Validation, and tune again.
      </p>
    </RequestFrame>
  </section>
</template>

<style scoped>
.reported {
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
strong {
  font-weight: 700;
}
</style>

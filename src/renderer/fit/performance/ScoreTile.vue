<script setup lang="ts">
// Shows one test set's metric with its interval, baseline and rows, or says why there is none yet.
import { computed } from 'vue'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { counted } from '#core/phrases'
import { type Goal, metricInWords } from '#core/tasks/metrics'
import { describeSpread, formatInterval, isFair, scoreCaveats, testSetNames } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import type { Query } from '../../bridge/use-request'
import { awaitsFolds } from '../../state/folds'
import StatTile from '../../ui/StatTile.vue'

const props = defineProps<{
  source: TestSet
  goal: Goal
  /** False if the settings turn this test set off. */
  enabled: boolean
  scores: Evaluation | null
  request: Query<'scores.source'>
  /** True until this model's evaluation arrives. Until then, `scores` is null or belongs to the previous fit. */
  waiting: boolean
  /** True if this test set's notes are displayed below. */
  detailed: boolean
}>()
defineEmits<{ details: [] }>()

const metric = computed(() => props.scores?.goal ?? props.goal)
const evaluation = computed(() => (props.enabled ? props.scores : null))
const interval = computed(() => evaluation.value?.intervals[metric.value])
const caveats = computed(() => evaluation.value && scoreCaveats(evaluation.value))
const hiddenNoteCount = computed(() => (props.detailed ? 0 : (evaluation.value?.notes.length ?? 0)))
const isBusy = computed(() => {
  const { busy, failure, cancelled } = props.request
  return props.enabled && (props.waiting || busy) && !failure && !cancelled
})

/** Says why the metric has no value. */
const placeholder = computed(() => {
  if (!props.enabled) return 'turned off'
  if (props.request.failure) return awaitsFolds(props.request) ? 'not yet measured' : 'not available'
  return props.request.answer ? 'no rows to test on' : 'on its way'
})
</script>

<template>
  <StatTile
    :class="{ earlier: evaluation && waiting }"
    :label="`${testSetNames[source]} ${metricInWords(metric)}`"
    :value="formatMetric(metric, evaluation?.[metric])"
    :aria-busy="isBusy"
  >
    <div v-if="request.slow" class="row">
      <progress
        :value="request.progress?.fraction ?? undefined"
        :aria-label="request.progress?.message ?? 'Scoring'"
      />
      <button class="link" @click="request.cancel()">Cancel</button>
    </div>
    <div v-else-if="request.cancelled">
      Cancelled. <button class="link" @click="request.retry()">Start again</button>
    </div>
    <div v-else-if="evaluation" class="context">
      <div v-if="interval" title="A 95% interval: the score on new rows probably lies within it">
        95%: {{ formatInterval(metric, interval) }}
      </div>
      <div
        :class="{ warn: !evaluation.beatsBaseline }"
        title="The baseline is the score of giving every row the same answer"
      >
        baseline {{ formatMetric(metric, evaluation.baseline[metric]) }} ·
        {{ counted(evaluation.rows, 'row') }}
      </div>
      <div v-if="evaluation.lastValue" title="The score of answering with the target’s previous value">
        last value {{ formatMetric(metric, evaluation.lastValue[metric]) }}
      </div>
      <div
        v-if="evaluation.folds && describeSpread(evaluation)"
        title="The standard deviation of the folds’ scores"
      >
        {{ describeSpread(evaluation) }} over {{ counted(evaluation.folds.length, 'fold') }}
      </div>
      <div v-if="caveats || hiddenNoteCount > 0" class="row">
        <span v-if="caveats" :class="{ warn: !isFair(evaluation) }">{{ caveats }}</span>
        <button v-if="hiddenNoteCount > 0" class="link" @click="$emit('details')">
          {{ counted(hiddenNoteCount, 'note') }}
        </button>
      </div>
    </div>
    <div v-else>{{ placeholder }}</div>
  </StatTile>
</template>

<style scoped>
.earlier :deep(.value),
.earlier .context {
  opacity: 0.45;
}
progress {
  width: 90px;
}
</style>

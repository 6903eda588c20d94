<script setup lang="ts">
// A headline score with its interval, baseline and rows, or why there is none yet.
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
  on: boolean
  scores: Evaluation | null
  request: Query<'scores.source'>
  /** This model's scores have not come. Any that are given are a stand-in. */
  waiting: boolean
  /** Its notes are on show below. */
  detailed: boolean
}>()
defineEmits<{ details: [] }>()

const metric = computed(() => props.scores?.goal ?? props.goal)
const shown = computed(() => (props.on ? props.scores : null))
const interval = computed(() => shown.value?.intervals[metric.value])
const absence = computed(() => {
  if (!props.on) return 'turned off'
  if (props.request.failure) return awaitsFolds(props.request) ? 'not yet measured' : 'not available'
  return props.request.answer ? 'no rows to test on' : 'on its way'
})
</script>

<template>
  <StatTile
    :class="{ earlier: shown && waiting }"
    :label="`${testSetNames[source]} ${metricInWords(metric)}`"
    :value="formatMetric(metric, shown?.[metric])"
    :aria-busy="on && (waiting || request.busy) && !request.failure && !request.cancelled"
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
    <div v-else-if="shown" class="context">
      <div v-if="interval" title="The range in which the score on new rows probably lies: a 95% interval">
        95%: {{ formatInterval(metric, interval) }}
      </div>
      <div
        :class="{ warn: !shown.beatsBaseline }"
        title="The baseline is the score of giving every row the same answer"
      >
        baseline {{ formatMetric(metric, shown.baseline[metric]) }} · {{ counted(shown.rows, 'row') }}
      </div>
      <div v-if="shown.lastValue" title="The score of answering with the target’s previous value">
        last value {{ formatMetric(metric, shown.lastValue[metric]) }}
      </div>
      <div v-if="shown.folds && describeSpread(shown)" title="The standard deviation of the folds’ scores">
        {{ describeSpread(shown) }} over {{ counted(shown.folds.length, 'fold') }}
      </div>
      <div v-if="scoreCaveats(shown) || (!detailed && shown.notes.length > 0)" class="row">
        <span v-if="scoreCaveats(shown)" :class="{ warn: !isFair(shown) }">{{ scoreCaveats(shown) }}</span>
        <button v-if="!detailed && shown.notes.length > 0" class="link" @click="$emit('details')">
          {{ counted(shown.notes.length, 'note') }}
        </button>
      </div>
    </div>
    <div v-else>{{ absence }}</div>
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

<script setup lang="ts">
// Trades missed rows against false alarms, on out-of-fold scores so that the holdout takes no part.
import { computed, ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted, formatCount } from '#core/phrases'
import { settingsKey, stakeNames } from '#core/settings/settings'
import { metricInWords } from '#core/tasks/metrics'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { useQuery } from '../../bridge/use-request'
import LineChart, { type Line } from '../../charts/LineChart.vue'
import NoticeBox from '../../ui/NoticeBox.vue'
import NumberBox from '../../ui/NumberBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import StatTile from '../../ui/StatTile.vue'
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import { modelLook } from '../../model-parts/model-lines'

const props = defineProps<{
  model: ModelSummary
  /** Its cross-validation is done. */
  ready: boolean
}>()
const fit = useFit()

/** Equal for models that differ only in their threshold or stakes, since those have the same out-of-fold scores. */
const fitKey = computed(() => {
  const { versionId, hasProbabilities, settings } = props.model
  return `${versionId} ${hasProbabilities} ${settingsKey(settings, ['threshold', 'probability', ...stakeNames])}`
})
const query = useQuery('scores.tradeOff', () => ({ modelId: props.model.id }), {
  paused: () => !props.ready,
  modelKey: () => fitKey.value
})
const tradeOff = computed(() => query.value)
/** Where the slider is, until a model with that threshold arrives or its request ends. */
const trying = ref<number | null>(null)
watch([fitKey, () => fit.request.busy], () => fit.request.busy || (trying.value = null))

const positive = computed(() => classNames(props.model)[1])
const scale = computed(() => (props.model.hasProbabilities ? `Probability of ${positive.value}` : 'Score'))
const steps = computed(() => tradeOff.value?.steps ?? [])
const threshold = computed(() => trying.value ?? props.model.threshold)
const place = computed(() =>
  steps.value.reduce(
    (nearest, step, at) =>
      Math.abs(step.threshold - threshold.value) < Math.abs(steps.value[nearest].threshold - threshold.value)
        ? at
        : nearest,
    0
  )
)
/** Undefined for a threshold that was typed, until its own figures arrive. */
const step = computed(() => steps.value.find((entry) => entry.threshold === threshold.value))

function applyBest(metric: 'f1' | 'balancedAccuracy'): void {
  const nearest = steps.value[place.value]
  const best = steps.value.reduce(
    (leader, other) => (other[metric] > leader[metric] ? other : leader),
    nearest
  )
  void fit.setThreshold(best.threshold)
}

const thresholdAt = (event: Event): number =>
  steps.value[(event.target as HTMLInputElement).valueAsNumber].threshold
const refusal = (value: number): string | null =>
  props.model.hasProbabilities && !(value > 0 && value < 1) ? 'A probability lies between 0 and 1.' : null

const lines = computed((): Line[] => [
  ...(['recall', 'precision', 'f1'] as const).map((name, look) => ({
    ...modelLook(look + 2),
    dash: modelLook(look).dash,
    label: name === 'f1' ? 'F1' : name,
    points: steps.value
      .filter(({ hits, falseAlarms }) => hits + falseAlarms > 0)
      .map((entry) => ({ x: entry.threshold, y: entry[name] }))
  })),
  { label: 'threshold', points: [0, 1].map((y) => ({ x: threshold.value, y })) }
])
</script>

<template>
  <section class="stack" aria-label="Threshold">
    <h3>When to predict “{{ positive }}” <span class="muted">· threshold</span></h3>
    <NoticeBox
      v-if="model.settings.folds === 0"
      class="small"
      tone="info"
      message="A threshold is chosen on cross-validated scores, so that the held-out rows take no part."
      :remedies="[{ label: 'Use 5 folds', change: { folds: 5 } }]"
      @remedy="fit.apply"
    />
    <RequestFrame v-else :request="query">
      <div v-if="tradeOff" class="trade auto-columns">
        <fieldset class="stack" :disabled="!fit.decidable">
          <div class="row">
            <input
              class="grow"
              type="range"
              :aria-label="`Threshold for ${positive}`"
              :aria-valuetext="formatNumber(threshold)"
              :max="steps.length - 1"
              :value="place"
              @input="trying = thresholdAt($event)"
              @change="fit.setThreshold(thresholdAt($event))"
            />
            <NumberBox
              label="Threshold"
              :check="refusal"
              :model-value="threshold"
              @update:model-value="fit.setThreshold($event)"
            />
          </div>
          <div class="row small muted ends">
            <span>find more</span><span class="push">fewer false alarms</span>
          </div>
          <div v-if="step" class="row wrap effects">
            <StatTile
              label="Found · recall"
              :value="formatPercent(step.recall)"
              :context="`${formatCount(step.hits)} of ${counted(tradeOff.positives, 'row')}`"
            />
            <StatTile
              label="Right · precision"
              :value="formatPercent(step.precision)"
              :context="counted(step.falseAlarms, 'false alarm')"
            />
            <StatTile
              label="Accuracy"
              :value="formatPercent(step.accuracy)"
              :context="`F1 ${formatPercent(step.f1)}`"
            />
          </div>
          <p v-else class="small muted">
            The figures for this threshold appear once cross-validation is done.
          </p>
          <div class="row wrap">
            <button
              v-for="metric in ['f1', 'balancedAccuracy'] as const"
              :key="metric"
              class="button small"
              @click="applyBest(metric)"
            >
              Best {{ metricInWords(metric) }}
            </button>
            <button
              class="button small"
              :disabled="model.settings.threshold === null"
              @click="fit.setThreshold(null)"
            >
              Reset
            </button>
          </div>
          <p class="small muted">
            {{
              fit.decidable
                ? 'It is part of the model: saved, exported and used for every prediction.'
                : 'Fit the changed settings first.'
            }}
          </p>
        </fieldset>
        <LineChart
          title="Precision and recall by threshold"
          untitled
          :caption="`Out-of-fold scores of ${counted(tradeOff.positives + tradeOff.negatives, 'training row')}`"
          :x="model.hasProbabilities ? { title: scale, min: 0, max: 1 } : { title: scale }"
          :y="{ title: 'Share of rows', share: true, min: 0, max: 1 }"
          :lines="lines"
        />
      </div>
      <p v-else-if="query.answer" class="small muted">
        The folds have too few rows of a class to show the trade-off.
      </p>
      <p v-else-if="!query.failure" class="small muted">
        The trade-off appears once cross-validation is done.
      </p>
    </RequestFrame>
  </section>
</template>

<style scoped>
.trade {
  gap: 14px 28px;
  --column: 270px;
}
fieldset {
  margin: 0;
  padding: 0;
  border: 0;
}
.ends {
  margin: -10px 80px 0 0;
}
.effects {
  gap: 8px 22px;
}
</style>

<script setup lang="ts">
// Lets the user choose the decision threshold, trading recall against false alarms. It uses out-of-fold scores, so the
// holdout does not affect the choice.
import { computed, ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted, formatCount } from '#core/phrases'
import { settingsKey, stakeNames } from '#core/settings/settings'
import { metricInWords } from '#core/tasks/metrics'
import { type LineChartDescription, shareAxis, verticalLine } from '#presentation/charts/description'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { useQuery } from '../../bridge/use-request'
import LineChart from '../../charts/LineChart.vue'
import NumberBox from '../../ui/NumberBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import StatTile from '../../ui/StatTile.vue'
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import { themedLineStyle } from '../../model-parts/line-style'
import NeedsFolds from './NeedsFolds.vue'
import { useScores } from './use-scores'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const { validatedModel, requests } = useScores()

/**
 * Identifies the out-of-fold scores. Models that differ only in their threshold, or in the costs and benefits of
 * acting, have the same key.
 */
const fitKey = computed(() => {
  const { versionId, hasProbabilities, settings } = props.model
  return `${versionId} ${hasProbabilities} ${settingsKey(settings, ['threshold', 'probability', ...stakeNames])}`
})
const query = useQuery('scores.tradeOff', () => ({ modelId: props.model.id }), {
  paused: () => !validatedModel.value,
  modelKey: () => fitKey.value
})
const tradeOff = computed(() => query.value)

/** The slider's threshold, until a model with that threshold arrives or its request ends. */
const pendingThreshold = ref<number | null>(null)
watch([fitKey, () => fit.request.busy], () => {
  if (!fit.request.busy) pendingThreshold.value = null
})

const positive = computed(() => classNames(props.model)[1])
const steps = computed(() => tradeOff.value?.steps ?? [])
const threshold = computed(() => pendingThreshold.value ?? props.model.threshold)

/** The index of the step that is nearest to the threshold. */
const sliderIndex = computed(() => {
  const distances = steps.value.map((step) => Math.abs(step.threshold - threshold.value))
  return Math.max(0, distances.indexOf(Math.min(...distances)))
})

/** The step at the current threshold. Undefined for a typed threshold until its metrics arrive. */
const currentStep = computed(() => steps.value.find((step) => step.threshold === threshold.value))

/** Sets the threshold that maximises a metric. In a tie, the current step is kept. */
function applyBest(metric: 'f1' | 'balancedAccuracy'): void {
  let best = steps.value[sliderIndex.value]
  for (const step of steps.value) {
    if (step[metric] > best[metric]) best = step
  }
  void fit.setThreshold(best.threshold)
}

function sliderThreshold(event: Event): number {
  const slider = event.target as HTMLInputElement
  return steps.value[slider.valueAsNumber].threshold
}

function thresholdRefusal(value: number): string | null {
  const isProbability = value > 0 && value < 1
  return props.model.hasProbabilities && !isProbability ? 'A probability lies between 0 and 1.' : null
}

const chart = computed((): LineChartDescription => {
  const rowCount = tradeOff.value ? tradeOff.value.positives + tradeOff.value.negatives : 0
  // Precision is undefined at a threshold that no row passes.
  const chartedSteps = steps.value.filter(({ hits, falseAlarms }) => hits + falseAlarms > 0)
  const lines = (['recall', 'precision', 'f1'] as const).map((metric, index) => ({
    label: metric === 'f1' ? 'F1' : metric,
    // The first two colours are reserved for the classes.
    colour: themedLineStyle(index + 2).colour,
    dash: themedLineStyle(index).dash,
    points: chartedSteps.map((step) => ({ x: step.threshold, y: step[metric] }))
  }))
  return {
    title: 'Precision and recall by threshold',
    caption: `Out-of-fold scores of ${counted(rowCount, 'training row')}`,
    x: props.model.hasProbabilities
      ? { title: `Probability of ${positive.value}`, min: 0, max: 1 }
      : { title: 'Score' },
    y: shareAxis('Share of rows'),
    lines,
    referenceLines: [{ label: 'threshold', points: verticalLine(threshold.value, [0, 1]) }]
  }
})
</script>

<template>
  <section class="stack" aria-label="Threshold">
    <h3>When to predict “{{ positive }}” <span class="muted">· threshold</span></h3>
    <NeedsFolds
      :model
      reason="A threshold is chosen on cross-validated scores, so that the held-out rows take no part."
    >
      <RequestFrame :request="validatedModel || tradeOff ? query : requests.crossValidation">
        <div v-if="tradeOff" class="trade auto-columns">
          <fieldset class="stack" :disabled="!fit.canReuseSvm">
            <div class="row">
              <input
                class="grow"
                type="range"
                :aria-label="`Threshold for ${positive}`"
                :aria-valuetext="formatNumber(threshold)"
                :max="steps.length - 1"
                :value="sliderIndex"
                @input="pendingThreshold = sliderThreshold($event)"
                @change="fit.setThreshold(sliderThreshold($event))"
              />
              <NumberBox
                label="Threshold"
                :check="thresholdRefusal"
                :model-value="threshold"
                @update:model-value="fit.setThreshold($event)"
              />
            </div>
            <div class="row small muted ends">
              <span>find more</span><span class="push">fewer false alarms</span>
            </div>
            <div v-if="currentStep" class="row wrap effects">
              <StatTile
                label="Found · recall"
                :value="formatPercent(currentStep.recall)"
                :context="`${formatCount(currentStep.hits)} of ${counted(tradeOff.positives, 'row')}`"
              />
              <StatTile
                label="Right · precision"
                :value="formatPercent(currentStep.precision)"
                :context="counted(currentStep.falseAlarms, 'false alarm')"
              />
              <StatTile
                label="Accuracy"
                :value="formatPercent(currentStep.accuracy)"
                :context="`F1 ${formatPercent(currentStep.f1)}`"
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
                fit.canReuseSvm
                  ? 'The threshold is part of the model: it is saved, exported and used for every prediction.'
                  : 'Fit the changed settings first.'
              }}
            </p>
          </fieldset>
          <LineChart v-bind="chart" untitled />
        </div>
        <p v-else-if="query.answer" class="small muted">
          The folds have too few rows of a class to show the trade-off.
        </p>
        <p v-else-if="!query.failure && !requests.crossValidation.failure" class="small muted">
          The trade-off appears once cross-validation is done.
        </p>
      </RequestFrame></NeedsFolds
    >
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

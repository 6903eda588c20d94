<script setup lang="ts">
// The Importance panel: permutation importance and feature effects, plus strongest words, a learnt kernel, learnt
// scales or linear weights if the model has them.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { useQuery } from '../../bridge/use-request'
import EmptyState from '../../ui/EmptyState.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import FeatureEffects from './FeatureEffects.vue'
import ImportanceChart from './ImportanceChart.vue'
import LearntKernelCharts from './LearntKernelCharts.vue'
import StrongestWords from './StrongestWords.vue'
import ScalesChart from './ScalesChart.vue'
import WeightsChart from './WeightsChart.vue'

const props = defineProps<{ model: ModelSummary }>()

/** The id of the model for which the user asked to measure every feature, however long that takes. */
const fullyMeasuredId = ref<number | null>(null)
const hasData = computed(() => props.model.versionId !== null)
const request = useQuery(
  'features.importance',
  () => {
    const modelId = props.model.id
    return hasData.value ? { modelId, everyFeature: fullyMeasuredId.value === modelId } : undefined
  },
  { cancelWhenHidden: true }
)
const importance = computed(() => request.update ?? request.value)
const unmeasuredCount = computed(() => (request.busy ? 0 : (importance.value?.unmeasured ?? 0)))

const hasTextFeatures = computed(() => props.model.features.some(({ type }) => type === 'text'))
const hasOtherFeatures = computed(() => props.model.features.some(({ type }) => type !== 'text'))

/** The feature whose effect is drawn. */
const chosen = ref<string | null>(null)
/** The feature names in order of importance, or null while importance is being measured. */
const ranked = computed(() =>
  request.busy ? null : (importance.value?.features.map(({ name }) => name) ?? null)
)

function measureAll(): void {
  // If a full measurement was stopped early, the query's input does not change, so it needs an explicit retry.
  if (fullyMeasuredId.value === props.model.id) request.retry()
  fullyMeasuredId.value = props.model.id
}
</script>

<template>
  <div class="panel auto-columns">
    <div v-if="hasTextFeatures" class="words"><StrongestWords :model="model" /></div>
    <EmptyState
      v-if="!hasData"
      title="No rows to shuffle"
      detail="This model was imported without its data."
    />
    <div v-else class="stack">
      <RequestFrame :request="request" :live="!!request.update" stoppable>
        <ImportanceChart v-if="importance" :importance="importance" @open="chosen = $event" />
      </RequestFrame>
      <p v-if="unmeasuredCount > 0" class="small muted">
        To save time, {{ counted(unmeasuredCount, 'less relevant feature') }} went unmeasured.
        <button class="link" @click="measureAll">Measure them all</button>
      </p>
      <p class="small muted">
        A feature matters if shuffling it makes the score worse. Importance and effects describe the model,
        not cause and effect.
      </p>
    </div>
    <FeatureEffects v-if="hasData && hasOtherFeatures" v-model="chosen" :model="model" :ranked="ranked" />
    <LearntKernelCharts v-if="model.kernel.kind === 'learnt'" :model="model" />
    <ScalesChart v-else-if="model.settings.scaleRounds > 0" :model="model" />
    <WeightsChart v-if="model.kernel.kind === 'linear' && hasOtherFeatures" :model="model" />
  </div>
</template>

<style scoped>
.words {
  grid-column: 1 / -1;
}
.panel {
  gap: 16px 28px;
  align-content: start;
  align-items: start;
  --column: 390px;
}
</style>

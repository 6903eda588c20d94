<script setup lang="ts">
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { useQuery } from '../../bridge/use-request'
import EmptyState from '../../ui/EmptyState.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import FeatureEffects from './FeatureEffects.vue'
import ImportanceChart from './ImportanceChart.vue'
import TellingWords from './TellingWords.vue'
import ScalesChart from './ScalesChart.vue'
import WeightsChart from './WeightsChart.vue'

const props = defineProps<{ model: ModelSummary }>()

/** The model whose features are all to be measured, however long it takes. */
const inFull = ref<number | null>(null)
const request = useQuery(
  'features.importance',
  () =>
    props.model.versionId === null
      ? undefined
      : { modelId: props.model.id, everyFeature: inFull.value === props.model.id },
  { onlyOnShow: true }
)
const importance = computed(() => request.update ?? request.value)
const texts = computed(() => props.model.features.filter(({ type }) => type === 'text').length)
const unmeasured = computed(() => (request.busy ? 0 : (importance.value?.unmeasured ?? 0)))

/** The feature whose effect is drawn. */
const chosen = ref<string | null>(null)
/** Null until this model's are known. */
const ranked = computed(() =>
  request.busy ? null : (importance.value?.features.map(({ name }) => name) ?? null)
)

function measureAll(): void {
  if (inFull.value === props.model.id) request.retry()
  inFull.value = props.model.id
}
</script>

<template>
  <div class="panel auto-columns">
    <div v-if="texts > 0" class="words"><TellingWords :model="model" /></div>
    <EmptyState
      v-if="model.versionId === null"
      title="No rows to shuffle"
      detail="This model was imported without its data."
    />
    <div v-else class="stack">
      <RequestFrame :request="request" :live="!!request.update" stoppable>
        <ImportanceChart v-if="importance" :importance="importance" @open="chosen = $event" />
      </RequestFrame>
      <p v-if="unmeasured > 0" class="small muted">
        To save time, {{ counted(unmeasured, 'less relevant feature') }} went unmeasured.
        <button class="link" @click="measureAll">Measure them all</button>
      </p>
      <p class="small muted">
        A feature matters if shuffling it makes the score worse. Importance and effects describe the model,
        not cause and effect.
      </p>
    </div>
    <FeatureEffects
      v-if="model.versionId !== null && texts < model.features.length"
      v-model="chosen"
      :model="model"
      :ranked="ranked"
    />
    <ScalesChart v-if="model.settings.scaleRounds > 0" :model="model" />
    <WeightsChart v-if="model.kernel.kind === 'linear' && texts < model.features.length" :model="model" />
  </div>
</template>

<style scoped>
.words {
  grid-column: 1 / -1;
}
.panel {
  gap: 16px 28px;
  align-items: start;
  --column: 420px;
}
</style>

<script setup lang="ts">
// Draws each model's boundary on the same two features. The pictures zoom and pan together.
import { computed, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Viewport } from '#core/numeric/axis'
import type { TaskName } from '#core/tasks/by-task'
import { useQuery } from '../bridge/use-request'
import BoundaryChart from '../model-parts/BoundaryChart.vue'
import { namedChoices, useChoice } from '../ui/choice'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectField from '../ui/SelectField.vue'

const MAX_PICTURES = 6
const headings: Record<TaskName, string> = {
  classify: 'Boundaries',
  regress: 'Predictions',
  outliers: 'Frontiers'
}

const props = defineProps<{ models: ModelSummary[] }>()

const drawnModels = computed(() => props.models.slice(0, MAX_PICTURES))
/**
 * The default axes come from the model with the fewest features, because the other models are most likely to have
 * those features too.
 */
const smallestModel = computed(() =>
  drawnModels.value.reduce((smallest, model) =>
    model.features.length < smallest.features.length ? model : smallest
  )
)
const initialView = useQuery('view.opening', () => ({ modelId: smallestModel.value.id }))

/** Free text cannot go on an axis. */
function axisFeaturesOf({ features }: ModelSummary): Set<string> {
  return new Set(features.filter(({ type }) => type !== 'text').map(({ name }) => name))
}

/** The features that every model has, with the default axes first. */
const sharedFeatures = computed(() => {
  if (!initialView.value) return []
  const { x, y, features } = initialView.value
  const candidates = new Set([x, y ?? x, ...features])
  const featuresByModel = drawnModels.value.map(axisFeaturesOf)
  return [...candidates].filter((name) => featuresByModel.every((names) => names.has(name)))
})
const x = useChoice<string>(
  (chosen) => sharedFeatures.value.find((name) => name === chosen) ?? sharedFeatures.value[0]
)
const yCandidates = computed(() => sharedFeatures.value.filter((name) => name !== x.value))
const y = useChoice<string | null>(
  (chosen) => yCandidates.value.find((name) => name === chosen) ?? yCandidates.value.at(0) ?? null
)

const viewport = shallowRef<Viewport | null>(null)
watch([x, y], () => (viewport.value = null))
</script>

<template>
  <section class="card flex-none stack" aria-label="Side by side">
    <div class="row wrap">
      <h2>{{ headings[models[0].fittedTarget.task] }} side by side</h2>
      <span v-if="models.length > MAX_PICTURES" class="small muted"
        >The first {{ MAX_PICTURES }} of the ticked models</span
      >
      <template v-if="y !== null">
        <SelectField v-model="x" class="push" label="x" inline :choices="namedChoices(sharedFeatures)" />
        <SelectField v-model="y" label="y" inline :choices="namedChoices(yCandidates)" />
      </template>
    </div>
    <RequestFrame :request="initialView">
      <div v-if="initialView.value && sharedFeatures.length > 0" class="pictures auto-columns">
        <BoundaryChart
          v-for="model in drawnModels"
          :key="`${model.id} ${x} ${y}`"
          v-model:viewport="viewport"
          :model-id="model.id"
          :title="model.name"
          :x="x"
          :y="y"
          :through="initialView.value.through"
        />
      </div>
      <p v-else-if="initialView.value" class="muted">
        These models have no feature in common, so there are no axes to draw them on together.
      </p>
    </RequestFrame>
  </section>
</template>

<style scoped>
.pictures {
  grid-auto-rows: 540px;
  gap: 14px 20px;
}
:deep(:is(select, .search-select)) {
  max-width: 220px;
}
</style>

<script setup lang="ts">
// Each model's boundary on the same two features. They zoom and pan together.
import { computed, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Viewport } from '#core/numeric/axis'
import type { TaskName } from '#core/tasks/by-task'
import { useQuery } from '../bridge/use-request'
import BoundaryChart from '../model-parts/BoundaryChart.vue'
import { namedChoices, useChoice } from '../ui/choice'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectField from '../ui/SelectField.vue'

const MOST_SHOWN = 6
const headings: Record<TaskName, string> = {
  classify: 'Boundaries',
  regress: 'Predictions',
  outliers: 'Frontiers'
}

const props = defineProps<{ models: ModelSummary[] }>()

const shown = computed(() => props.models.slice(0, MOST_SHOWN))
/** The model with the fewest features knows best which of the shared ones tell the most. */
const narrowest = computed(() =>
  shown.value.reduce((best, model) => (model.features.length < best.features.length ? model : best))
)
const opening = useQuery('view.opening', () => ({ modelId: narrowest.value.id }))

const shared = computed(() => {
  if (!opening.value) return []
  const { x, y, features } = opening.value
  const owned = shown.value.map(
    (model) => new Set(model.features.filter(({ type }) => type !== 'text').map(({ name }) => name))
  )
  return [...new Set([x, y ?? x, ...features])].filter((name) => owned.every((own) => own.has(name)))
})
const x = useChoice<string>((chosen) => shared.value.find((name) => name === chosen) ?? shared.value[0])
const others = computed(() => shared.value.filter((name) => name !== x.value))
const y = useChoice<string | null>(
  (chosen) => others.value.find((name) => name === chosen) ?? others.value.at(0) ?? null
)

const viewport = shallowRef<Viewport | null>(null)
watch([x, y], () => (viewport.value = null))
</script>

<template>
  <section class="card flex-none stack" aria-label="Side by side">
    <div class="row wrap">
      <h2>{{ headings[models[0].fittedTarget.task] }} side by side</h2>
      <span v-if="models.length > MOST_SHOWN" class="small muted"
        >The first {{ MOST_SHOWN }} of the ticked models</span
      >
      <template v-if="y !== null">
        <SelectField v-model="x" class="push" label="x" inline :choices="namedChoices(shared)" />
        <SelectField v-model="y" label="y" inline :choices="namedChoices(others)" />
      </template>
    </div>
    <RequestFrame :request="opening">
      <div v-if="opening.value && shared.length > 0" class="pictures auto-columns">
        <BoundaryChart
          v-for="model in shown"
          :key="`${model.id} ${x} ${y}`"
          v-model:viewport="viewport"
          :model-id="model.id"
          :title="model.name"
          :x="x"
          :y="y"
          :through="opening.value.through"
        />
      </div>
      <p v-else-if="opening.value" class="muted">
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

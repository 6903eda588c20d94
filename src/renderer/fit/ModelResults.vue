<script setup lang="ts">
// The results of the displayed model: its metrics, notices, picture and panels.
import { computed, useTemplateRef, watchPostEffect } from 'vue'
import type { ModelSummary } from '#contract/models'
import { findsOutliers } from '#core/tasks/by-task'
import TabStrip from '../ui/TabStrip.vue'
import SearchAccount from './best/SearchAccount.vue'
import DefaultsList from './DefaultsList.vue'
import FitNotices from './FitNotices.vue'
import LabelDialog from './labels/LabelDialog.vue'
import { useLabelling } from './labels/use-labelling'
import OutlierHeadline from './OutlierHeadline.vue'
import { panelsFor } from './panels'
import ScoreHeadline from './performance/ScoreHeadline.vue'
import { provideScores } from './performance/use-scores'
import { useFit } from '../model-state/use-fit'
import ModelViews from './views/ModelViews.vue'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const labelling = useLabelling()
provideScores(() => props.model)

const panels = computed(() => panelsFor(props.model))
const panel = computed(() => panels.value.find(({ value }) => value === fit.panel) ?? panels.value[0])
/** The Solver panel follows a slow fit as it runs, so it is not dimmed then. */
const isPanelStale = computed(() => fit.stale && !(fit.request.slow && fit.panel === 'solver'))

const picture = useTemplateRef('picture')
watchPostEffect(() => {
  if (!fit.shouldRevealPanel || !picture.value) return
  // The panels follow the picture in the page.
  picture.value.nextElementSibling?.scrollIntoView()
  fit.shouldRevealPanel = false
})
</script>

<template>
  <OutlierHeadline v-if="findsOutliers(model.fittedTarget)" :model="model" :fitted="model.fittedTarget" />
  <ScoreHeadline v-else :model="model" />
  <SearchAccount />
  <DefaultsList />
  <FitNotices />
  <section
    ref="picture"
    class="card picture stack gap-0 flex-none"
    :class="{ stale: fit.stale }"
    aria-label="The model’s picture"
  >
    <ModelViews :model="model" />
  </section>
  <TabStrip
    :model-value="panel.value"
    class="card panels"
    :class="{ stale: isPanelStale }"
    label="About the model"
    :choices="panels"
    @update:model-value="fit.panel = $event"
  >
    <KeepAlive><component :is="panel.view" :model="model" /></KeepAlive>
  </TabStrip>
  <LabelDialog v-if="labelling.isOpen" :model @close="labelling.isOpen = false" />
</template>

<style scoped>
.panels {
  flex: 1 0 auto;
}
.stale {
  transition: opacity 0.15s;
}
</style>

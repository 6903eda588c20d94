<script setup lang="ts">
import { computed, useTemplateRef, watchPostEffect } from 'vue'
import EmptyState from '../ui/EmptyState.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import TabStrip from '../ui/TabStrip.vue'
import FitNotices from './FitNotices.vue'
import { fitPanels } from './panels'
import SettingsPanel from './settings/SettingsPanel.vue'
import ObjectivesChart from './solver/ObjectivesChart.vue'
import { useFit } from './state/use-fit'
import ModelViews from './views/ModelViews.vue'

const fit = useFit()
const machines = computed(() => {
  const classes = fit.target.value?.classes.length ?? 0
  return Math.max(1, (classes * (classes - 1)) / 2)
})
const panel = computed(() => fitPanels.find(({ value }) => value === fit.panel)?.view)

const results = useTemplateRef('results')
watchPostEffect(() => {
  if (!fit.revealingPanel || !results.value) return
  results.value.querySelector('.panels')?.scrollIntoView()
  fit.revealingPanel = false
})
</script>

<template>
  <div v-if="fit.settings" class="with-side-panel grow">
    <SettingsPanel :settings="fit.settings" />
    <div ref="results" class="results tab-body stack scrolls">
      <FitNotices />
      <template v-if="fit.model">
        <section
          class="card picture stack gap-0 flex-none"
          :class="{ stale: fit.stale }"
          aria-label="The model’s picture"
        >
          <ModelViews :model="fit.model" />
        </section>
        <TabStrip
          v-model="fit.panel"
          class="card panels"
          :class="{ stale: fit.stale && !(fit.request.slow && fit.panel === 'solver') }"
          label="About the model"
          :choices="fitPanels"
        >
          <KeepAlive><component :is="panel" :model="fit.model" /></KeepAlive>
        </TabStrip>
      </template>
      <section
        v-else-if="fit.request.slow && fit.objectives.length > 1"
        class="card picture stack gap-0 flex-none"
        aria-label="The fit so far"
      >
        <ObjectivesChart :points="fit.objectives" :machines="machines" />
      </section>
      <EmptyState
        v-else-if="fit.request.slow"
        class="card"
        title="Fitting…"
        detail="You can go on working in the other tabs."
      />
      <EmptyState
        v-else
        class="card"
        title="No model yet"
        :detail="`Press Fit to predict “${fit.settings.target}” from the ticked features. The settings start at sound values.`"
      />
    </div>
  </div>
  <RequestFrame v-else class="tab-waiting" :request="fit.starting" />
</template>

<style scoped>
.results {
  scrollbar-gutter: stable;
}
/* The picture leaves the top of the panels in view; the rest of them scrolls into it. */
.picture {
  height: max(500px, 100% - 210px);
}
.panels {
  flex: 1 0 auto;
}
.stale {
  transition: opacity 0.15s;
}
</style>

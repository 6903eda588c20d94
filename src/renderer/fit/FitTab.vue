<script setup lang="ts">
// The Fit tab: the settings panel, and beside it the model's results or the progress of the first fit.
import { computed } from 'vue'
import { needsTarget } from '#core/tasks/by-task'
import EmptyState from '../ui/EmptyState.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SearchAccount from './best/SearchAccount.vue'
import DefaultsList from './overview/DefaultsList.vue'
import FitNotices from './FitNotices.vue'
import ModelResults from './ModelResults.vue'
import SettingsPanel from './settings/SettingsPanel.vue'
import ObjectivesChart from './solver/ObjectivesChart.vue'
import { useFit } from '../model-state/use-fit'

const fit = useFit()

/** The number of binary SVMs ("machines") in the fit: one for each pair of classes, and at least one. */
const machineCount = computed(() => {
  const classCount = fit.target.value?.classes.length ?? 0
  return Math.max(1, (classCount * (classCount - 1)) / 2)
})

const firstStepHint = computed(() => {
  if (!fit.settings) return ''
  return needsTarget(fit.settings)
    ? `Press Find the best model to predict “${fit.settings.target}” from the ticked features, or Fit to use the settings as they are.`
    : 'Press Fit to find unusual rows by the ticked features.'
})
</script>

<template>
  <div v-if="fit.settings" class="with-side-panel grow">
    <SettingsPanel :settings="fit.settings" />
    <div class="results stack gap-0" :data-named-model="fit.shown?.id">
      <ModelResults v-if="fit.shown" :model="fit.shown" />
      <div v-else class="tab-body stack grow scrolls">
        <SearchAccount />
        <DefaultsList />
        <FitNotices />
        <section
          v-if="fit.request.slow && fit.objectives.length > 1"
          class="card stack gap-0 grow"
          aria-label="The fit so far"
        >
          <ObjectivesChart :points="fit.objectives" :machine-count="machineCount" />
        </section>
        <EmptyState
          v-else-if="fit.request.slow || fit.search"
          class="card"
          :title="fit.search ? 'Searching…' : 'Fitting…'"
          detail="You can go on working in the other tabs."
        />
        <EmptyState v-else class="card" title="No model yet" :detail="firstStepHint" />
      </div>
    </div>
  </div>
  <RequestFrame v-else class="tab-waiting" :request="fit.startRequest" />
</template>

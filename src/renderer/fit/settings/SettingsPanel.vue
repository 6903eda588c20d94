<script setup lang="ts">
import type { FitSettings } from '#core/settings/settings'
import { findsOutliers } from '#core/tasks/by-task'
import BestButton from '../best/BestButton.vue'
import TuneButton from '../tune/TuneButton.vue'
import { useFit } from '../../model-state/use-fit'
import AdvancedSettings from './AdvancedSettings.vue'
import FeatureList from './FeatureList.vue'
import KernelSettings from './KernelSettings.vue'
import TargetPicker from '../../model-parts/TargetPicker.vue'
import ValidationSettings from './ValidationSettings.vue'

defineProps<{ settings: FitSettings }>()
const fit = useFit()
</script>

<template>
  <section class="settings side-panel stack gap-0" aria-label="Settings">
    <div class="choices gap-14 scrolls stack grow">
      <TargetPicker :settings="settings" />
      <FeatureList :settings="settings" />
      <KernelSettings :settings="settings" />
      <div>
        <ValidationSettings v-if="!findsOutliers(settings)" :settings="settings" />
        <AdvancedSettings :settings="settings" />
      </div>
    </div>
    <div class="actions gap-6 stack">
      <BestButton v-if="!findsOutliers(settings)" />
      <div class="row">
        <button
          class="button grow"
          :class="{ primary: findsOutliers(settings) && (!fit.model || (fit.outdated && !fit.live.enabled)) }"
          @click="fit.run()"
        >
          Fit
        </button>
        <TuneButton v-if="!findsOutliers(settings)" :settings="settings" />
      </div>
      <label class="check small muted"
        ><input v-model="fit.live.enabled" type="checkbox" />Refit as settings change</label
      >
      <p v-if="fit.live.notice" class="small muted" role="status">{{ fit.live.notice }}</p>
    </div>
  </section>
</template>

<style scoped>
.settings {
  padding: 0;
}
.choices {
  position: relative;
  padding: 14px 16px 8px;
}
.actions {
  padding: 10px 16px;
  border-top: 1px solid var(--line);
}
.choices :deep(details select) {
  width: 124px;
}
</style>

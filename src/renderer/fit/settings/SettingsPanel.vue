<script setup lang="ts">
// The Fit tab's side panel: the settings form and the buttons that start a fit or a search.
import { computed } from 'vue'
import type { FitSettings } from '#core/settings/settings'
import { needsTarget } from '#core/tasks/by-task'
import BestButton from '../best/BestButton.vue'
import TuneButton from '../tune/TuneButton.vue'
import { useFit } from '../../model-state/use-fit'
import AdvancedSettings from './AdvancedSettings.vue'
import FeatureList from './FeatureList.vue'
import KernelSettings from './KernelSettings.vue'
import TargetPicker from '../../model-parts/TargetPicker.vue'
import ValidationSettings from './ValidationSettings.vue'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const hasTarget = computed(() => needsTarget(props.settings))
/** With a target, the primary button is "Find the best model". Without a target it is "Fit", if a fit is needed. */
const isFitPrimary = computed(() => {
  const isFitDue = !fit.model || (fit.outdated && !fit.live.enabled)
  return !hasTarget.value && isFitDue
})
</script>

<template>
  <section class="settings side-panel stack gap-0" aria-label="Settings">
    <div class="choices gap-8 scrolls stack grow">
      <TargetPicker :settings="settings" />
      <FeatureList :settings="settings" />
      <KernelSettings :settings="settings" />
      <div>
        <ValidationSettings v-if="hasTarget" :settings="settings" />
        <AdvancedSettings :settings="settings" />
        <label class="check live small muted"
          ><input v-model="fit.live.enabled" type="checkbox" />Refit as settings change</label
        >
      </div>
    </div>
    <div class="actions gap-6 stack">
      <BestButton v-if="hasTarget" />
      <div class="row">
        <button class="button grow" :class="{ primary: isFitPrimary }" @click="fit.run()">Fit</button>
        <TuneButton v-if="hasTarget" :settings="settings" />
      </div>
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
  padding: 10px 12px 8px 14px;
}
.live {
  min-height: 24px;
}
.actions {
  padding: 8px 14px;
  border-top: 1px solid var(--line);
}
.choices :deep(details select) {
  width: 124px;
}
</style>

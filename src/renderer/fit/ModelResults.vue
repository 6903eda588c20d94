<script setup lang="ts">
// The results of the displayed model: one row of tabs, and the chosen panel, which fills the pane.
import { computed, useTemplateRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { useFit } from '../model-state/use-fit'
import HelpLink from '../ui/HelpLink.vue'
import TabStrip from '../ui/TabStrip.vue'
import SearchAccount from './best/SearchAccount.vue'
import FitNotices from './FitNotices.vue'
import LabelDialog from './labels/LabelDialog.vue'
import { useLabelling } from './labels/use-labelling'
import FitWarnings from './overview/FitWarnings.vue'
import { panelsFor } from './panels'
import { provideScores } from './performance/use-scores'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const labelling = useLabelling()
provideScores(() => props.model)

const panels = computed(() => panelsFor(props.model))
const panel = computed(() => panels.value.find(({ value }) => value === fit.panel) ?? panels.value[0])
const isOverview = computed(() => panel.value.value === 'overview')
/** The overview dims its own parts. The Solver panel follows a slow fit as it runs, so it is not dimmed then. */
const isPanelStale = computed(
  () => fit.stale && !isOverview.value && !(fit.request.slow && fit.panel === 'solver')
)

const pane = useTemplateRef('pane')
watch(
  () => panel.value.value,
  () => pane.value?.scrollTo({ top: 0 })
)
</script>

<template>
  <TabStrip
    :model-value="panel.value"
    class="panels grow"
    label="About the model"
    :choices="panels"
    underlined
    compact
    @update:model-value="fit.panel = $event"
  >
    <template #actions><HelpLink class="push" :page="panel.help" :topic="panel.label" /></template>
    <div class="notices stack gap-6 flex-none">
      <SearchAccount v-if="!isOverview" only-pending />
      <FitNotices />
      <FitWarnings v-if="!isOverview" :model only-grave />
    </div>
    <div ref="pane" class="pane tab-body stack grow scrolls" :class="{ stale: isPanelStale }">
      <KeepAlive><component :is="panel.view" :model="model" /></KeepAlive>
    </div>
  </TabStrip>
  <LabelDialog v-if="labelling.isOpen" :model @close="labelling.isOpen = false" />
</template>

<style scoped>
.panels {
  background: var(--surface);
}
.notices:not(:empty) {
  padding: 10px 14px 0;
}
.pane > :deep(*) {
  flex: 1 0 auto;
}
.pane {
  scrollbar-gutter: stable;
  transition: opacity 0.15s;
}
</style>

<script setup lang="ts">
// Shows the Fit tab's picture of the model, with its toolbar. The slot stands beside the picture, unless the user has
// opened the slice's controls or the loadings there.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import RequestFrame from '../../ui/RequestFrame.vue'
import LoadingsPanel from './LoadingsPanel.vue'
import PictureChart from '../../model-parts/PictureChart.vue'
import SlicePanel from './SlicePanel.vue'
import { useModelView } from './use-model-view'
import { useViewChoices } from '../../model-state/use-view-choices'
import ViewToolbar from './ViewToolbar.vue'

const props = defineProps<{ model: ModelSummary }>()
const choices = useViewChoices()
const view = useModelView(() => props.model)
const picture = computed(() => view.drawn?.picture)
const isStandIn = computed(() => !!view.drawn && view.drawn.input.modelId !== props.model.id)
</script>

<template>
  <div class="views stack gap-8" :data-model="view.drawn?.input.modelId">
    <ViewToolbar :view="view" :model="model" />
    <div class="content row stretch gap-12">
      <RequestFrame :request="view.request">
        <PictureChart
          v-if="picture"
          v-model:viewport="view.viewport"
          :picture="picture"
          :shown="choices.chosen.shown"
          :inert="isStandIn"
          untitled
          @update:shown="choices.choose({ shown: $event })"
        />
      </RequestFrame>
      <SlicePanel
        v-if="view.selected && view.opening && choices.chosen.beside.Slice && picture?.held?.length"
        class="side"
        :slice="view.selected.slice"
        :held="picture.held"
        :opening="view.opening"
        @update:slice="choices.choose({ slice: $event })"
      />
      <LoadingsPanel
        v-else-if="choices.chosen.beside.Loadings && picture?.loadings"
        class="side"
        :loadings="picture.loadings"
      />
      <div v-else class="side summary stack gap-14"><slot /></div>
    </div>
  </div>
</template>

<style scoped>
.views,
.content {
  flex: 1 0 auto;
}
.content {
  --min-plot-height: 290px;
}
.side {
  flex: none;
  width: clamp(176px, 25%, 280px);
  padding-left: 12px;
  border-left: 1px solid var(--line);
}
/* A long list of controls scrolls within the picture's height, and does not add to it. */
.side:not(.summary) {
  contain: size;
}
</style>

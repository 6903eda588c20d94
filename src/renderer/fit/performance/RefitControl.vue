<script setup lang="ts">
// Offers to fit the model again on all the rows, the held-out ones included, or to undo that.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import NoticeBox from '../../ui/NoticeBox.vue'
import { useFit } from '../../model-state/use-fit'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()

const unusedRowCount = computed(() =>
  fit.outdated ? props.model.holdoutRows : (fit.target.value?.rows ?? 0) - props.model.trainingRows
)
const explanation = computed(() => {
  if (fit.outdated) return 'Fit the changed settings first.'
  if (unusedRowCount.value <= 0) return 'This model has already learnt from every row.'
  return `Once the settings are right, learn from the other ${counted(unusedRowCount.value, 'row')} too. The scores above stay with the model.`
})
</script>

<template>
  <NoticeBox
    v-if="model.settings.refit"
    class="small"
    tone="info"
    :message="`This model has learnt from all ${counted(model.trainingRows, 'row')}. Its scores are from before that refit, when some rows were still unseen.`"
    :remedies="[{ label: 'Learn from the training rows only', change: { refit: false } }]"
    @remedy="fit.apply"
  />
  <section v-else class="stack" aria-label="The final model">
    <h3>The final model</h3>
    <div class="row wrap">
      <button
        class="button"
        :disabled="fit.outdated || fit.request.slow || unusedRowCount <= 0"
        @click="fit.apply({ refit: true })"
      >
        Refit on all rows
      </button>
      <span class="small muted">{{ explanation }}</span>
    </div>
  </section>
</template>

<script setup lang="ts">
// Shows its content if the model can be cross-validated now. Otherwise it says why not, and offers the way.
import type { ModelSummary } from '#contract/models'
import DeferredFolds from '../../model-parts/DeferredFolds.vue'
import { useFit } from '../../model-state/use-fit'
import { awaitsFolds } from '../../state/folds'
import NoticeBox from '../../ui/NoticeBox.vue'
import { useScores } from './use-scores'

defineProps<{
  model: ModelSummary
  /** Says why the content needs cross-validation. It is shown if the model has no folds. */
  reason: string
}>()
const fit = useFit()
const folds = useScores().requests.crossValidation
</script>

<template>
  <NoticeBox
    v-if="model.settings.folds === 0"
    class="small"
    tone="info"
    :message="reason"
    :remedies="[{ label: 'Use 5 folds', change: { folds: 5 } }]"
    @remedy="fit.apply"
  />
  <DeferredFolds
    v-else-if="awaitsFolds(folds)"
    class="small"
    :models="[model]"
    :message="folds.failure?.message"
  />
  <slot v-else />
</template>

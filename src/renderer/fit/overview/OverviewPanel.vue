<script setup lang="ts">
// The first panel of a result: the answer, the model's picture, and beside it the score, main drivers and next steps.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { findsOutliers, needsTarget } from '#core/tasks/by-task'
import { useFit } from '../../model-state/use-fit'
import SearchAccount from '../best/SearchAccount.vue'
import ModelViews from '../views/ModelViews.vue'
import DefaultsList from './DefaultsList.vue'
import FitWarnings from './FitWarnings.vue'
import LeadingScore from './LeadingScore.vue'
import MainDrivers from './MainDrivers.vue'
import NextSteps from './NextSteps.vue'
import OutlierHeadline from './OutlierHeadline.vue'
import ScoreHeadline from './ScoreHeadline.vue'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()

/** The score and the drivers are measured on rows that the model has not seen. */
const isTested = computed(() => {
  const { fittedTarget, settings } = props.model
  return needsTarget(fittedTarget) && (settings.holdout > 0 || settings.folds > 0)
})
</script>

<template>
  <div class="stack gap-6">
    <OutlierHeadline v-if="findsOutliers(model.fittedTarget)" :model :fitted="model.fittedTarget" />
    <ScoreHeadline v-else :model />
    <SearchAccount />
    <DefaultsList />
    <FitWarnings :model />
    <section class="picture stack gap-0" :class="{ stale: fit.stale }" aria-label="The model’s picture">
      <ModelViews :model>
        <template v-if="isTested">
          <LeadingScore :model />
          <MainDrivers :model />
        </template>
        <NextSteps :model />
      </ModelViews>
    </section>
  </div>
</template>

<style scoped>
.picture {
  flex: 1 0 auto;
  margin-top: 4px;
  transition: opacity 0.15s;
}
</style>

<script setup lang="ts">
// The headline for an outlier model: how many rows it flagged, and how well it finds any known cases.
import type { ModelSummary } from '#contract/models'
import type { FittedOutliers } from '#core/tasks/fitted-target'
import { describeFlagged, describeJudgement } from '#presentation/outliers'
import { useFit } from '../../model-state/use-fit'

defineProps<{ model: ModelSummary; fitted: FittedOutliers }>()
const fit = useFit()
</script>

<template>
  <section class="flex-none breaks" :class="{ stale: fit.stale }" aria-label="What it found">
    <h2>{{ describeFlagged(fitted, model.trainingRows) }}</h2>
    <p class="small muted">{{ describeJudgement(fitted) }}</p>
  </section>
</template>

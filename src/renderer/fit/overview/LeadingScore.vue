<script setup lang="ts">
// The score that the headline describes, as a tile.
import type { ModelSummary } from '#contract/models'
import { goalOf } from '#core/settings/goal'
import { useFit } from '../../model-state/use-fit'
import ScoreTile from '../performance/ScoreTile.vue'
import { useScores } from '../performance/use-scores'

defineProps<{ model: ModelSummary }>()
const fit = useFit()
const { displayed, requests, leadingTestSet } = useScores()
</script>

<template>
  <ScoreTile
    :source="leadingTestSet"
    :goal="goalOf(model.settings, model.fittedTarget)"
    :enabled="leadingTestSet === 'holdout' || model.settings.folds > 0"
    :scores="displayed[leadingTestSet]?.scores ?? null"
    :request="requests[leadingTestSet]"
    :waiting="!requests[leadingTestSet].answer"
    :detailed="false"
    @details="fit.panel = 'performance'"
  />
</template>

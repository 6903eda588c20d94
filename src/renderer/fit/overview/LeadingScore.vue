<script setup lang="ts">
// The score that the headline describes, as a tile. A slow cross-validation has a tile too, with its progress.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { testSets } from '#core/evaluate/evaluation'
import { goalOf } from '#core/settings/goal'
import { useFit } from '../../model-state/use-fit'
import ScoreTile from '../performance/ScoreTile.vue'
import { useScores } from '../performance/use-scores'

defineProps<{ model: ModelSummary }>()
const fit = useFit()
const { displayed, requests, leadingTestSet } = useScores()

const sources = computed(() =>
  testSets.filter((source) => source === leadingTestSet.value || requests[source].slow)
)
</script>

<template>
  <ScoreTile
    v-for="source in sources"
    :key="source"
    :source
    :goal="goalOf(model.settings, model.fittedTarget)"
    enabled
    :scores="displayed[source]?.scores ?? null"
    :request="requests[source]"
    :waiting="!requests[source].answer"
    :detailed="false"
    @details="fit.panel = 'performance'"
  />
</template>

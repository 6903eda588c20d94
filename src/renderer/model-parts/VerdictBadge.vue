<script setup lang="ts">
// Marks how a fit ended, wherever a model appears. An optimal fit may be a useless model, so it earns no tick.
import type { SolverStatus } from '#core/pipeline/facts'
import { verdictNames } from '#presentation/model'

defineProps<{ verdict: SolverStatus['verdict'] }>()
</script>

<template>
  <span class="verdict" :class="{ warn: verdict === 'unfinished' }">
    <span v-if="verdict === 'unfinished'" aria-hidden="true">! </span>{{ verdictNames[verdict] }}
  </span>
</template>

<style scoped>
.verdict {
  font-weight: 500;
  white-space: nowrap;
}
</style>

<script setup lang="ts">
// Shows how the solver ended. "Optimal" gets no tick, because an optimal fit can still predict badly.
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

<script setup lang="ts">
// Marks how a fit ended, wherever a model appears.
import type { SolverStatus } from '#core/pipeline/facts'
import { verdictNames } from '#presentation/model'

defineProps<{ verdict: SolverStatus['verdict'] }>()
</script>

<template>
  <span class="verdict" :class="verdict === 'unfinished' ? 'warn' : 'good'">
    <span aria-hidden="true">{{ verdict === 'unfinished' ? '! ' : '✓ ' }}</span>{{ verdictNames[verdict] }}
  </span>
</template>

<style scoped>
.verdict {
  font-weight: 500;
  white-space: nowrap;
}
</style>

<script setup lang="ts">
// Says that these models have not been cross-validated yet, and offers to do it.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { crossValidate, isCrossValidating } from '../state/folds'
import NoticeBox from '../ui/NoticeBox.vue'

const props = defineProps<{ models: ModelSummary[]; message?: string }>()

const running = computed(() => props.models.some(({ id }) => isCrossValidating(id)))

/** Cross-validates the models one at a time, since each uses every core. */
async function start(): Promise<void> {
  for (const model of props.models) {
    const succeeded = await crossValidate(model)
    if (!succeeded) return
  }
}
</script>

<template>
  <NoticeBox
    tone="info"
    :message="
      running ? 'Cross-validation is running, and goes on while you work elsewhere.' : (message ?? '')
    "
  >
    <button v-if="!running" class="button small" @click="start">Cross-validate</button>
  </NoticeBox>
</template>

<script setup lang="ts">
import type { RequestStatus } from '../bridge/use-request'

defineProps<{
  request: Pick<RequestStatus, 'progress' | 'cancel'> & Partial<Pick<RequestStatus, 'stop'>>
  stoppable?: boolean
}>()
</script>

<template>
  <div class="row small">
    <progress
      :value="request.progress?.fraction ?? undefined"
      :aria-label="request.progress?.message ?? 'Working'"
    />
    <span class="muted truncate figures">{{ request.progress?.message ?? 'Working…' }}</span>
    <button
      v-if="stoppable"
      class="button small"
      title="End now, and keep what is done"
      @click="request.stop?.()"
    >
      Stop
    </button>
    <button class="button small" @click="request.cancel()">Cancel</button>
  </div>
</template>

<style scoped>
progress {
  flex: none;
  width: 110px;
}
</style>

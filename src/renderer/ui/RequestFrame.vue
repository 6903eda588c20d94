<script setup lang="ts">
// The loading and error states around a request's result. The last result stays, dimmed, until the next arrives.
import type { RequestStatus } from '../bridge/use-request'
import FailureNotice from './FailureNotice.vue'
import NoticeBox from './NoticeBox.vue'
import ProgressLine from './ProgressLine.vue'

defineProps<{
  request: RequestStatus
  stoppable?: boolean
  /** The slot shows this run's own result as it grows, so nothing dims or covers it. */
  live?: boolean
}>()
</script>

<template>
  <div class="frame" :aria-busy="request.busy">
    <FailureNotice :failure="request.failure" @retry="request.retry" />
    <NoticeBox v-if="request.cancelled" tone="info" message="Cancelled.">
      <button class="button small" @click="request.retry()">Start again</button>
    </NoticeBox>
    <div
      class="result"
      :class="{ outdated: (request.slow && !live) || request.failure || (request.cancelled && !live) }"
    >
      <slot />
    </div>
    <ProgressLine v-if="request.slow" :class="{ waiting: !live }" :request="request" :stoppable="stoppable" />
  </div>
</template>

<style scoped>
.frame,
.result {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
}
.frame {
  position: relative;
  gap: 8px;
}
.frame:has(> .waiting) {
  min-height: 48px;
}
.result {
  transition: opacity 0.15s;
}
.outdated {
  opacity: 0.45;
}
.waiting {
  position: absolute;
  z-index: 3;
  top: 6px;
  left: 50%;
  max-width: 96%;
  padding: 6px 10px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--surface);
  box-shadow: var(--shadow);
  translate: -50%;
}
</style>

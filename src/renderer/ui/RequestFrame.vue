<script setup lang="ts">
// Shows the loading and error states around a request's result. An outdated result is dimmed until the next one
// arrives.
import { computed, ref, useTemplateRef, watch } from 'vue'
import type { RequestStatus } from '../bridge/use-request'
import FailureNotice from './FailureNotice.vue'
import NoticeBox from './NoticeBox.vue'
import ProgressLine from './ProgressLine.vue'

const props = defineProps<{
  request: RequestStatus & { earlier?: object | null }
  stoppable?: boolean
  /** True if the slot shows the current run's partial result, which must not be dimmed or covered. */
  live?: boolean
}>()

/** The height to keep while the frame is empty between two models' results, so that the page does not jump. */
const keptHeight = ref<string>()
const result = useTemplateRef('result')
watch(
  () => !!props.request.earlier,
  (isBetweenModels) => {
    keptHeight.value = isBetweenModels ? `${result.value?.offsetHeight ?? 0}px` : undefined
  }
)

const isDimmed = computed(() => {
  const { failure, slow, cancelled } = props.request
  if (failure) return true
  return !props.live && (slow || cancelled)
})
</script>

<template>
  <div class="frame stack grow gap-8" :aria-busy="request.busy">
    <FailureNotice :failure="request.failure" @retry="request.retry" />
    <NoticeBox v-if="request.cancelled" tone="info" message="Cancelled.">
      <button class="button small" @click="request.retry()">Start again</button>
    </NoticeBox>
    <div
      ref="result"
      class="result stack grow gap-0"
      :style="{ minHeight: keptHeight }"
      :class="{ stale: isDimmed }"
    >
      <slot />
    </div>
    <ProgressLine
      v-if="request.slow"
      :class="{ 'waiting floating': !live }"
      :request="request"
      :stoppable="stoppable"
    />
  </div>
</template>

<style scoped>
.frame {
  position: relative;
}
.frame:has(> .waiting) {
  min-height: 48px;
}
.result {
  transition: opacity 0.15s;
}
.waiting {
  position: absolute;
  z-index: 3;
  top: 6px;
  left: 50%;
  max-width: 96%;
  padding: 6px 10px;
  border-radius: var(--radius);
  translate: -50%;
}
</style>

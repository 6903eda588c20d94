<script setup lang="ts">
import type { ImportPreview } from '#contract/library'
import { isDecision, type ReadOptions } from '#core/table/read-options'
import NoticeBox from '../ui/NoticeBox.vue'

defineProps<{ warnings: ImportPreview['warnings'] }>()
defineEmits<{ remedy: [change: Partial<ReadOptions>, index: number] }>()
</script>

<template>
  <div
    v-if="warnings.length > 0"
    class="stack gap-4 flex-none scrolls small"
    role="group"
    aria-label="Notes on the reading"
    tabindex="0"
  >
    <NoticeBox
      v-for="({ code, message, remedies }, index) in warnings"
      :key="index"
      :tone="isDecision({ code }) ? 'info' : 'warning'"
      :message="message"
      :remedies="remedies"
      @remedy="$emit('remedy', $event, index)"
    />
  </div>
</template>

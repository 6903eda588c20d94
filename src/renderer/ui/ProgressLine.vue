<script setup lang="ts">
import type { Progress } from '#core/work'

defineProps<{ progress: Progress | null; stoppable?: boolean }>()
defineEmits<{ cancel: []; stop: [] }>()
</script>

<template>
  <div class="row small">
    <progress :value="progress?.fraction ?? undefined" :aria-label="progress?.message ?? 'Working'" />
    <span class="muted truncate figures">{{ progress?.message ?? 'Working…' }}</span>
    <button
      v-if="stoppable"
      class="button small"
      title="End now, and keep what is done"
      @click="$emit('stop')"
    >
      Stop
    </button>
    <button class="button small" @click="$emit('cancel')">Cancel</button>
  </div>
</template>

<style scoped>
progress {
  flex: none;
  width: 110px;
}
</style>

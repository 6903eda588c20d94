<script setup lang="ts">
// Shows why a request failed, if it did. Offers the remedies if the parent listens for `remedy`, and a retry button
// if it listens for `retry`.
import { computed } from 'vue'
import type { Failure } from '#contract/endpoint'
import type { Remedy } from '#core/errors'
import NoticeBox from './NoticeBox.vue'

const props = defineProps<{
  failure: Failure | null
  onRemedy?: (change: never) => unknown
  onRetry?: () => unknown
}>()
const remedies = computed(() => (props.onRemedy ? (props.failure?.remedies as Remedy<never>[]) : []))
</script>

<template>
  <NoticeBox v-if="failure" tone="error" :message="failure.message" :remedies="remedies" @remedy="onRemedy">
    <button v-if="onRetry" class="button small" @click="onRetry()">Try again</button>
  </NoticeBox>
</template>

<script setup lang="ts">
import { computed } from 'vue'
import type { FitSettings } from '#core/settings/settings'
import { formatPercent } from '#presentation/numbers'
import TuneDialog from './TuneDialog.vue'
import { useTuning } from './use-tuning'

const props = defineProps<{ settings: FitSettings }>()
const tuning = useTuning()

const label = computed(() => {
  const { slow, progress } = tuning.request
  if (slow) return `Tuning… ${formatPercent(progress?.fraction ?? 0, 0)}`
  return props.settings.kernel === 'linear' ? 'Tune C' : 'Tune C and γ'
})
</script>

<template>
  <button class="button grow figures" aria-haspopup="dialog" @click="tuning.open()">{{ label }}</button>
  <TuneDialog v-if="tuning.showing" :settings="settings" />
</template>

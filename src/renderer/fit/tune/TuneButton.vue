<script setup lang="ts">
import { computed } from 'vue'
import { type FitSettings, replacedByNu } from '#core/settings/settings'
import { hasGamma } from '#core/svm/kernel'
import { formatPercent } from '#presentation/numbers'
import TuneDialog from './TuneDialog.vue'
import { useTuning } from './use-tuning'

const props = defineProps<{ settings: FitSettings }>()
const tuning = useTuning()

const label = computed(() => {
  const { slow, progress } = tuning.request
  if (slow) return `Tuning… ${formatPercent(progress?.fraction ?? 0, 0)}`
  const costOrNu = replacedByNu(props.settings, tuning.task) === 'cost' ? 'ν' : 'C'
  return hasGamma(props.settings.kernel) ? `Tune ${costOrNu} and γ` : `Tune ${costOrNu}`
})
</script>

<template>
  <button class="button grow figures" aria-haspopup="dialog" @click="tuning.open()">{{ label }}</button>
  <TuneDialog v-if="tuning.isOpen" :settings="settings" />
</template>

<script setup lang="ts">
// The slider for ν, with a link back to the setting that it replaces, which is C or ε.
import { type FitSettings, refusalOf } from '#core/settings/settings'
import LogSlider from '../../ui/LogSlider.vue'
import { useFit } from '../../model-state/use-fit'

defineProps<{ settings: FitSettings; replaces: string; meaning: string; ends: [string, string] }>()
const fit = useFit()
</script>

<template>
  <LogSlider
    symbol="ν"
    :meaning
    :powers="[-2.5, 0]"
    :ends
    :check="(value) => refusalOf('nu', value)"
    :model-value="settings.nu"
    @update:model-value="fit.change({ nu: $event })"
  >
    <button class="link" :aria-label="`Use ${replaces} in place of ν`" @click="fit.change({ nu: null })">
      use {{ replaces }}
    </button>
  </LogSlider>
</template>

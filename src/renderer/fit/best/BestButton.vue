<script setup lang="ts">
import { type Effort, efforts } from '#core/search/best/find-best'
import { formatPercent } from '#presentation/numbers'
import MenuButton from '../../ui/MenuButton.vue'
import { useBest } from './use-best'

const best = useBest()
const effortNames: Record<Effort, string> = {
  quick: 'Quick search',
  normal: 'Normal search',
  thorough: 'Thorough search'
}
</script>

<template>
  <div class="row gap-4">
    <button
      v-if="best.request.busy"
      class="button grow figures"
      title="End now, and keep the best so far"
      @click="best.request.stop()"
    >
      Stop searching · {{ formatPercent(best.request.progress?.fraction ?? 0, 0) }}
    </button>
    <button v-else class="button primary grow" @click="best.start()">Find the best model</button>
    <MenuButton
      aria-label="Effort of the search"
      :title="effortNames[best.effort]"
      :items="
        efforts.map((effort) => ({
          label: effortNames[effort],
          checked: effort === best.effort,
          run: () => (best.effort = effort)
        }))
      "
      >▾</MenuButton
    >
  </div>
</template>

<script setup lang="ts">
import { computed } from 'vue'
import { type Effort, efforts } from '#core/search/best/effort'
import { formatPercent } from '#presentation/numbers'
import MenuButton from '../../ui/MenuButton.vue'
import { useBest } from './use-best'

const best = useBest()
const effortNames: Record<Effort, string> = {
  quick: 'Quick search',
  normal: 'Normal search',
  thorough: 'Thorough search'
}
const effortItems = computed(() =>
  efforts.map((effort) => ({
    label: effortNames[effort],
    checked: effort === best.effort,
    run(): void {
      best.effort = effort
    }
  }))
)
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
    <MenuButton aria-label="Effort of the search" :title="effortNames[best.effort]" :items="effortItems"
      >▾</MenuButton
    >
  </div>
</template>

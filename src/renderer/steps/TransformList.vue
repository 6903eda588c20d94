<script setup lang="ts">
// Lists the transforms that follow the steps. They belong to the model, which fits them on its training rows.
import { computed } from 'vue'
import { formatCount } from '#core/phrases'
import { transformLines } from '#presentation/transforms'
import { useFit } from '../model-state/use-fit'
import { usePreparing } from './use-preparing'

const MAX_LISTED = 6

const fit = useFit()
const preparing = usePreparing()
const lines = computed(() => {
  const { settings } = fit
  return settings ? transformLines(settings.transforms, [settings.target, ...settings.features]) : []
})
</script>

<template>
  <section v-if="lines.length > 0" class="stack gap-4 small flex-none" aria-label="Transforms">
    <div class="row">
      <strong>Then, for the model</strong>
      <button class="link push" aria-haspopup="dialog" @click="preparing.isTransforming = true">
        Edit the transforms…
      </button>
    </div>
    <ul class="muted breaks">
      <li v-for="line in lines.slice(0, MAX_LISTED)" :key="line">{{ line }}</li>
      <li v-if="lines.length > MAX_LISTED">and {{ formatCount(lines.length - MAX_LISTED) }} more</li>
    </ul>
  </section>
</template>

<script setup lang="ts">
// A class's marker, for use beside its name outside a chart.
import type { ClassStyle, MarkerShape } from '#presentation/charts/styles'

defineProps<{ look?: ClassStyle }>()

const outlines: Record<MarkerShape, string> = {
  circle: 'M1 5a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  triangle: 'M5 .5 10 9.2H0z',
  rect: 'M1.3 1.3h7.4v7.4H1.3z',
  rectRot: 'M5 0l5 5-5 5-5-5z'
}
</script>

<template>
  <svg v-if="look" class="flex-none" viewBox="0 0 10 10" width="10" height="10" aria-hidden="true">
    <path :d="outlines[look.shape]" :fill="look.colour" />
  </svg>
</template>

<script setup lang="ts">
// A bar that extends left of a centre line for a negative number, and right for a positive one.
import { computed } from 'vue'
import type { SignColours } from './terms'

const props = defineProps<{
  /** The bar's length and direction, from −1 to 1. */
  share: number
  colours: SignColours
}>()

const barStyle = computed(() => {
  const { share, colours } = props
  return {
    left: `${50 + 50 * Math.min(0, share)}%`,
    width: `${50 * Math.abs(share)}%`,
    background: share > 0 ? colours.positive : colours.negative
  }
})
</script>

<template>
  <div class="track" aria-hidden="true">
    <div class="bar" :style="barStyle" />
  </div>
</template>

<style scoped>
.track {
  position: relative;
  height: var(--bar-height);
  background: linear-gradient(var(--line-strong), var(--line-strong)) center / 1px 100% no-repeat;
}
.bar {
  position: absolute;
  height: 100%;
  border-radius: 1px;
}
</style>

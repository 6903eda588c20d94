<script setup lang="ts">
import { useExplore } from './use-explore'

const explore = useExplore()
</script>

<template>
  <label
    v-if="explore.training"
    class="check"
    title="Split by the target, a chart shows only the training rows, so that the held-out rows sway no choice of yours."
  >
    <input v-model="explore.byTarget" type="checkbox" />Split by target
  </label>
</template>

<script setup lang="ts">
import { useExplore } from './use-explore'

const explore = useExplore()
</script>

<template>
  <label
    v-if="explore.training"
    class="check"
    title="A chart that is split by the target shows only the training rows, so that the held-out rows cannot influence your choices."
  >
    <input v-model="explore.byTarget" type="checkbox" />Split by target
  </label>
</template>

<script setup lang="ts">
// A small button that opens the manual at the page about a panel.
import { openManual } from '../state/manual'

defineProps<{ page: string; topic: string }>()
</script>

<template>
  <button
    class="flex-none"
    aria-haspopup="dialog"
    aria-label="Help"
    :title="`Help on ${topic}`"
    :data-page="page"
    @click="openManual(page)"
  >
    <span aria-hidden="true">?</span>
  </button>
</template>

<style scoped>
button {
  display: grid;
  place-items: center;
  width: 24px;
  height: 24px;
}
span {
  width: 17px;
  height: 17px;
  border: 1px solid currentColor;
  border-radius: 50%;
  color: var(--muted);
  font-size: 11px;
  font-weight: 600;
  line-height: 15px;
}
button:hover span {
  color: var(--accent);
}
</style>

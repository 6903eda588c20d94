<script setup lang="ts">
// One row's cells, each beside its column's name.
import type { ShownCells } from '#contract/labels'

defineProps<{ cells: ShownCells }>()
</script>

<template>
  <div class="scrolls" tabindex="0" role="group" aria-label="The row’s cells">
    <dl class="breaks">
      <template v-for="{ name, text } in cells" :key="name">
        <dt class="muted">{{ name }}</dt>
        <dd>{{ text || '–' }}</dd>
      </template>
    </dl>
  </div>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: fit-content(35%) 1fr;
  gap: 4px 16px;
  margin: 0;
}
dd {
  margin: 0;
  white-space: pre-wrap;
}
</style>

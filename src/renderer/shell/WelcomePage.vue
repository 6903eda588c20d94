<script setup lang="ts">
import { useLibrary } from '../state/library'
import EmptyState from '../ui/EmptyState.vue'
import SampleList from './SampleList.vue'

const library = useLibrary()
</script>

<template>
  <div class="welcome scrolls grow">
    <div class="stack">
      <EmptyState
        class="zone"
        title="Drop a file here"
        detail="Margin reads CSV, TSV, Excel, Parquet and LIBSVM files, and stacks several into one table. You can also paste cells from a spreadsheet. Your data stays on this computer."
      >
        <button class="button primary" @click="library.browse()">Choose a file…</button>
        <button class="button" @click="library.browse({ folder: true })">Choose a folder…</button>
      </EmptyState>
      <h2>Or try a sample</h2>
      <SampleList />
    </div>
  </div>
</template>

<style scoped>
.welcome {
  display: flex;
  padding: 24px;
}
.welcome > .stack {
  width: min(920px, 100%);
  margin: auto;
}
.zone {
  min-height: 180px;
  margin-bottom: 16px;
  border: 2px dashed var(--line-strong);
  border-radius: 12px;
  background: var(--surface);
}
</style>

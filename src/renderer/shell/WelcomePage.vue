<script setup lang="ts">
import { useLibrary } from '../state/library'
import { GUIDE, openManual } from '../state/manual'
import EmptyState from '../ui/EmptyState.vue'
import SampleList from './SampleList.vue'

const library = useLibrary()
</script>

<template>
  <div class="welcome scrolls grow">
    <div class="stack">
      <h2 class="promise">From a table to a prediction that you can trust</h2>
      <p class="muted">
        Margin learns to predict one column from the others, such as who will leave or what a house will
        fetch. It tests the model on rows that it has not seen, shows what drives it, and scores new rows.
        <button class="link" aria-haspopup="dialog" @click="openManual(GUIDE)">Read the guide</button>
      </p>
      <EmptyState
        class="zone"
        title="Drop a file here"
        detail="Margin reads CSV, TSV, Excel, Parquet, JSON and LIBSVM files, and stacks several into one table. You can also paste cells from a spreadsheet. Your data stays on this computer."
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
.promise {
  font-size: 20px;
}
.zone {
  min-height: 160px;
  margin: 4px 0 8px;
  border: 2px dashed var(--line-strong);
  border-radius: 12px;
  background: var(--surface);
}
</style>

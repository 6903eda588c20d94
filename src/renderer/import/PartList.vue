<script setup lang="ts">
// Lists the files or sheets that an import stacks, each with a box that leaves it out.
import { counted, formatCount } from '#core/phrases'
import NameText from '../ui/NameText.vue'
import type { ImportParts } from './use-import-parts'

defineProps<{ parts: ImportParts; noun: string }>()

const remarks = { fits: '', empty: 'no rows', other: 'other columns' }
</script>

<template>
  <div class="stack gap-4 flex-none">
    <span class="small muted">
      Stacking {{ parts.chosen.length < parts.offered.length ? `${formatCount(parts.chosen.length)} of ` : ''
      }}{{ counted(parts.offered.length, noun) }}
    </span>
    <ul class="scrolls small" aria-label="What to stack">
      <li v-for="({ name, sheet, kind }, index) in parts.offered" :key="index">
        <label class="check">
          <input
            type="checkbox"
            :checked="parts.isTicked(index)"
            :disabled="kind === 'empty'"
            @change="parts.toggle(index)"
          />
          <NameText class="grow" :name="sheet ?? name" />
          <span class="muted flex-none">{{ remarks[kind] }}</span>
        </label>
      </li>
    </ul>
  </div>
</template>

<style scoped>
ul {
  max-height: 132px;
  padding: 2px 8px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
.check {
  min-height: 24px;
}
</style>

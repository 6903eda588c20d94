<script setup lang="ts">
import type { Sample } from '#contract/app'
import { useQuery } from '../bridge/use-request'
import { useLibrary } from '../state/library'
import RequestFrame from '../ui/RequestFrame.vue'

const emit = defineEmits<{ chosen: [] }>()
const library = useLibrary()
const samples = useQuery('app.samples', () => null)

function choose({ files }: Sample): void {
  emit('chosen')
  library.queueImport(files)
}
</script>

<template>
  <RequestFrame :request="samples">
    <div class="samples">
      <button
        v-for="sample in samples.value"
        :key="sample.name"
        class="card stack gap-4"
        @click="choose(sample)"
      >
        <strong>{{ sample.name }}</strong>
        <span class="grow">{{ sample.description }}</span>
        <span class="small muted">{{ sample.credit }}</span>
      </button>
    </div>
  </RequestFrame>
</template>

<style scoped>
.samples {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(210px, 1fr));
  gap: 10px;
}
.card {
  text-align: left;
}
.card:hover {
  border-color: var(--accent);
}
</style>

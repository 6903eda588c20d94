<script setup lang="ts">
import { computed } from 'vue'
import type { FitSettings } from '#core/model/settings'
import { exclusionWords } from '#contract/fit'
import { useFit } from '../use-fit'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const candidates = computed(() => fit.columns.filter(({ name }) => name !== props.settings.target))
const chosen = computed({ get: () => props.settings.features, set: (features) => fit.change({ features }) })
</script>

<template>
  <div class="stack features" role="group" aria-label="Features">
    <div class="row small">
      <h2 class="small">Features</h2>
      <span class="muted push">{{ chosen.length }} of {{ candidates.length }}</span>
      <button
        class="link"
        @click="chosen = candidates.filter(({ exclusion }) => !exclusion).map(({ name }) => name)"
      >
        All
      </button>
      <button class="link" @click="chosen = []">None</button>
    </div>
    <div class="list">
      <label v-for="{ name, exclusion } in candidates" :key="name" class="check">
        <input v-model="chosen" type="checkbox" :value="name" />
        <span class="truncate grow" :title="name">{{ name }}</span>
        <span v-if="exclusion" class="small muted">{{ exclusionWords[exclusion] }}</span>
      </label>
    </div>
  </div>
</template>

<style scoped>
.features {
  gap: 5px;
}
.list {
  max-height: 170px;
  overflow-y: auto;
}
.check {
  height: 24px;
}
</style>

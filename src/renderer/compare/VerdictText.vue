<script setup lang="ts">
// This says which of two models is better, and gives the evidence. The slot takes what else there is to say.
import { computed } from 'vue'
import type { PairedTest } from '#core/evaluate/paired-tests'
import { letters, verdictOf } from '#presentation/verdict'
import { modelLook } from '../model-parts/model-lines'

const props = defineProps<{
  test: PairedTest | null
  names: [string, string]
  /** The headline to show if there is no test. */
  untested: string
}>()
const verdict = computed(() => props.test && verdictOf(props.test, props.names))
</script>

<template>
  <section class="stack gap-6 breaks" aria-label="Verdict">
    <h2>{{ verdict?.headline ?? untested }}</h2>
    <div class="row wrap key">
      <span v-for="(name, index) in names" :key="index" class="row"
        ><b :style="{ borderColor: modelLook(index).colour }">{{ letters[index] }}</b
        ><span class="truncate" :title="name">{{ name }}</span></span
      >
    </div>
    <p v-if="verdict">{{ verdict.evidence }}</p>
    <p v-if="verdict" class="small muted">{{ verdict.method }}</p>
    <slot />
  </section>
</template>

<style scoped>
.key {
  gap: 4px 18px;
}
.key b {
  flex: none;
  width: 22px;
  border: 2px solid;
  border-radius: 5px;
  text-align: center;
}
</style>

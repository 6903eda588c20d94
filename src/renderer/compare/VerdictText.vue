<script setup lang="ts">
// Shows which of two models is better, with the evidence. The slot takes additional notes.
import { computed } from 'vue'
import type { PairedTest } from '#core/evaluate/paired-tests'
import { modelLetters, describeVerdict } from '#presentation/verdict'
import { themedLineStyle } from '../model-parts/line-style'

const props = defineProps<{
  test: PairedTest | null
  names: [string, string]
  /** The headline to show if there is no test. */
  untested: string
}>()
const verdict = computed(() => props.test && describeVerdict(props.test, props.names))
</script>

<template>
  <section class="stack gap-6 breaks" aria-label="Verdict">
    <h2>{{ verdict?.headline ?? untested }}</h2>
    <div class="row wrap key">
      <span v-for="(name, index) in names" :key="index" class="row"
        ><b :style="{ borderColor: themedLineStyle(index).colour }">{{ modelLetters[index] }}</b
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

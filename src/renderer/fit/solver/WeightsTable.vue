<script setup lang="ts">
// A table of a linear model's weights and bias, in prepared and in original units.
import { computed, ref } from 'vue'
import type { LinearWeights } from '#core/explain/linear-weights'
import { formatCount } from '#core/phrases'
import { formatNumber } from '#presentation/numbers'
import ShortTable from '../../ui/ShortTable.vue'

const INITIAL_TERM_COUNT = 12
const TERMS_PER_CLICK = 200

const props = defineProps<{ weights: LinearWeights }>()
const listedCount = ref(INITIAL_TERM_COUNT)

/** A list that is too long to show at once is sorted, with the largest weight first. */
const terms = computed(() => {
  const all = props.weights.terms
  return all.length > INITIAL_TERM_COUNT
    ? all.toSorted((a, b) => Math.abs(b.prepared) - Math.abs(a.prepared))
    : all
})
const lines = computed(() => [
  ...terms.value.slice(0, listedCount.value),
  { name: 'θ₀', ...props.weights.bias }
])
</script>

<template>
  <section class="stack">
    <h3>The linear model: f(x) = θ·x + θ₀</h3>
    <ShortTable class="breaks" aria-label="Weights" :headings="['Column', 'θ, prepared', 'θ, in your units']">
      <tr v-for="({ name, prepared, original }, index) in lines" :key="index">
        <th scope="row">{{ name }}</th>
        <td class="number">{{ formatNumber(prepared) }}</td>
        <td class="number">{{ formatNumber(original) }}</td>
      </tr>
    </ShortTable>
    <p v-if="terms.length > listedCount" class="small muted">
      The largest {{ formatCount(listedCount) }} of {{ formatCount(terms.length) }}.
      <button class="link" @click="listedCount += TERMS_PER_CLICK">Show more</button>
    </p>
  </section>
</template>

<script setup lang="ts">
import { computed, ref } from 'vue'
import type { LinearWeights } from '#core/explain/linear-weights'
import { formatCount } from '#core/phrases'
import { formatNumber } from '#presentation/numbers'
import ShortTable from '../../ui/ShortTable.vue'

const FEW = 12
const STEP = 200

const props = defineProps<{ weights: LinearWeights }>()
const most = ref(FEW)

const terms = computed(() => {
  const all = props.weights.terms
  return all.length > FEW ? all.toSorted((a, b) => Math.abs(b.prepared) - Math.abs(a.prepared)) : all
})
</script>

<template>
  <section class="stack">
    <h3>The linear model: f(x) = θ·x + θ₀</h3>
    <ShortTable class="breaks" aria-label="Weights" :headings="['Column', 'θ, prepared', 'θ, in your units']">
      <tr
        v-for="({ name, prepared, original }, index) in [
          ...terms.slice(0, most),
          { name: 'θ₀', ...weights.bias }
        ]"
        :key="index"
      >
        <th scope="row">{{ name }}</th>
        <td class="number">{{ formatNumber(prepared) }}</td>
        <td class="number">{{ formatNumber(original) }}</td>
      </tr>
    </ShortTable>
    <p v-if="terms.length > most" class="small muted">
      The largest {{ formatCount(most) }} of {{ formatCount(terms.length) }}.
      <button class="link" @click="most += STEP">Show more</button>
    </p>
  </section>
</template>

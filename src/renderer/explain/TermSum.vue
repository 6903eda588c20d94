<script setup lang="ts">
// A sum as a table, with a line and a bar for each term and for the total.
import { computed } from 'vue'
import { alignedFormat } from '#presentation/numbers'
import SignedBar from './SignedBar.vue'
import type { SignColours, Sum } from './terms'

const props = defineProps<{ label: string; sum: Sum; colours: SignColours }>()

const lines = computed(() => [...props.sum.terms, props.sum.constant, props.sum.total])
const largest = computed(() => Math.max(...lines.value.map(({ value }) => Math.abs(value))) || 1)
/**
 * Large terms can cancel out. If the total is smaller than the largest term, the total determines the number of
 * decimals.
 */
const formatTerm = computed(() => {
  const totalSize = Math.max(1, Math.abs(props.sum.total.value))
  return alignedFormat(Math.min(largest.value, totalSize), true)
})
</script>

<template>
  <table class="table terms sum" :aria-label="label">
    <caption class="small muted">
      {{ label }}
    </caption>
    <tbody>
      <tr v-for="({ label: name, value }, index) in lines" :key="index">
        <th class="truncate" scope="row" :title="name">{{ name }}</th>
        <td class="number">{{ formatTerm(value) }}</td>
        <td class="bar"><SignedBar :share="value / largest" :colours /></td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped src="./term-table.css" />
<style scoped>
.sum tr:last-child > * {
  border-bottom: 0;
  font-weight: 600;
}
.sum tr:nth-last-child(2) > * {
  border-bottom-color: var(--muted);
}
</style>

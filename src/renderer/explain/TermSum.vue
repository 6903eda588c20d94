<script setup lang="ts">
import { computed } from 'vue'
import { alignedFormat } from '#presentation/numbers'
import SignedBar from './SignedBar.vue'
import { type Sum } from './terms'

const props = defineProps<{ label: string; sum: Sum; colours: string[] }>()

const lines = computed(() => [...props.sum.terms, props.sum.constant, props.sum.total])
const largest = computed(() => Math.max(...lines.value.map(({ value }) => Math.abs(value))) || 1)
const written = computed(() =>
  alignedFormat(Math.min(largest.value, Math.max(1, Math.abs(props.sum.total.value))), true)
)
</script>

<template>
  <table class="table terms sum" :aria-label="label">
    <caption class="small muted">
      {{
        label
      }}
    </caption>
    <tbody>
      <tr v-for="({ label: name, value }, index) in lines" :key="index">
        <th class="truncate" scope="row" :title="name">{{ name }}</th>
        <td class="number">{{ written(value) }}</td>
        <td class="bar"><SignedBar :share="value / largest" :colour="colours[Number(value > 0)]" /></td>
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

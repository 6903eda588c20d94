<script setup lang="ts">
// Lists each column's weight in the first two principal components.
import { computed } from 'vue'
import { formatCount } from '#core/phrases'
import type { Loading } from '#core/view/picture'
import { provideNames } from '../../ui/names'
import NameText from '../../ui/NameText.vue'

const props = defineProps<{ loadings: Loading[] }>()

const MAX_LISTED = 60
/** The largest weight's cell has this percentage of the text's colour. */
const DEEPEST_SHADE = 18

const listed = computed(() => props.loadings.slice(0, MAX_LISTED))
provideNames(() => listed.value.map(({ name }) => name))
const largestWeight = computed(() =>
  Math.max(...listed.value.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]))
)

function shade(weight: number): string {
  const percent = (DEEPEST_SHADE * Math.abs(weight)) / largestWeight.value
  return `color-mix(in srgb, var(--text) ${percent}%, transparent)`
}

/** A weight that rounds to zero gets no minus sign. */
function formatWeight(weight: number): string {
  const sign = weight <= -0.005 ? '−' : ''
  return sign + Math.abs(weight).toFixed(2)
}
</script>

<template>
  <section class="scrolls small" aria-label="Loadings" tabindex="0">
    <h3>Loadings</h3>
    <p class="muted">Weights in components 1 and 2</p>
    <table class="figures">
      <thead class="muted">
        <tr>
          <th class="name">Column</th>
          <th>1</th>
          <th>2</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ name, x, y }, index) in listed" :key="index">
          <th class="name truncate" scope="row"><NameText :name /></th>
          <td v-for="(weight, side) in [x, y]" :key="side" :style="{ background: shade(weight) }">
            {{ formatWeight(weight) }}
          </td>
        </tr>
      </tbody>
    </table>
    <p v-if="loadings.length > MAX_LISTED" class="muted">
      And {{ formatCount(loadings.length - MAX_LISTED) }} with smaller weights.
    </p>
  </section>
</template>

<style scoped>
table {
  width: 100%;
  table-layout: fixed;
  border-spacing: 2px;
}
th {
  width: 42px;
  font-weight: 400;
}
th,
td {
  padding: 1px 4px 1px 0;
  border-radius: 3px;
  text-align: right;
}
.name {
  width: auto;
  padding: 0;
  text-align: left;
}
</style>

<script setup lang="ts">
import { computed } from 'vue'
import { formatCount } from '#core/phrases'
import type { Loading } from '#core/view/picture'
import NameText from '../../ui/NameText.vue'

const props = defineProps<{ loadings: Loading[] }>()

const MOST_LISTED = 60
const largest = computed(() =>
  Math.max(...props.loadings.slice(0, MOST_LISTED).flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]))
)

const shade = (weight: number): string =>
  `color-mix(in srgb, var(--text) ${(18 * Math.abs(weight)) / largest.value}%, transparent)`
const written = (weight: number): string => (weight <= -0.005 ? '−' : '') + Math.abs(weight).toFixed(2)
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
        <tr v-for="({ name, x, y }, index) in loadings.slice(0, MOST_LISTED)" :key="index">
          <th class="name truncate" scope="row"><NameText :name /></th>
          <td v-for="(weight, side) in [x, y]" :key="side" :style="{ background: shade(weight) }">
            {{ written(weight) }}
          </td>
        </tr>
      </tbody>
    </table>
    <p v-if="loadings.length > MOST_LISTED" class="muted">
      And {{ formatCount(loadings.length - MOST_LISTED) }} lighter ones.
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

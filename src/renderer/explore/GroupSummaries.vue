<script setup lang="ts">
// A column's figures within each of the target's groups.
import { computed } from 'vue'
import type { Spread } from '#core/explore/distribution'
import { formatCount } from '#core/phrases'
import { formatDate } from '#core/table/table'
import type { Distribution } from '#presentation/explore'
import { formatNumber } from '#presentation/numbers'
import ClassName from '../charts/ClassName.vue'
import { groupStyles } from './group-styles'

const props = defineProps<{ distribution: Distribution; dates: boolean; target?: string }>()

const figures: [keyof Spread, string][] = [
  ['least', 'Least'],
  ['median', 'Median'],
  ['mean', 'Mean'],
  ['most', 'Greatest'],
  ['deviation', 'Std. deviation']
]
const styles = computed(() => groupStyles(props.distribution.groups))

function written(spread: Spread | null, figure: keyof Spread): string {
  const value = spread?.[figure] ?? NaN
  if (!props.dates || Number.isNaN(value)) return formatNumber(value)
  return figure === 'deviation' ? `${formatNumber(value, 3)} days` : formatDate(value, false)
}
</script>

<template>
  <div class="summaries" role="region" aria-label="Figures by group" tabindex="0">
    <table class="table sticky small">
      <thead>
        <tr>
          <th scope="col" class="truncate">{{ target ?? 'Group' }}</th>
          <th scope="col" class="number">Rows</th>
          <th scope="col" class="number">Gaps</th>
          <th v-for="[figure, label] in figures" :key="figure" scope="col" class="number">{{ label }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ rows, gaps, spread }, group) in distribution.summaries" :key="group">
          <th scope="row"><ClassName :group="styles[group]" /></th>
          <td class="number">{{ formatCount(rows) }}</td>
          <td class="number">{{ formatCount(gaps) }}</td>
          <td v-for="[figure] in figures" :key="figure" class="number">{{ written(spread, figure) }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.summaries {
  flex: none;
  max-height: 146px;
  margin-top: 10px;
  overflow: auto;
}
th:first-child {
  width: 40%;
  max-width: 0;
  min-width: 110px;
}
</style>

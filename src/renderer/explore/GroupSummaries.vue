<script setup lang="ts">
// A column's figures within each of the target's groups.
import { computed } from 'vue'
import type { Spread } from '#core/explore/distribution'
import { formatCount } from '#core/phrases'
import { formatDate } from '#core/table/table'
import type { Distribution } from '#presentation/explore'
import { formatNumber } from '#presentation/numbers'
import ClassName from '../charts/ClassName.vue'
import ShortTable from '../ui/ShortTable.vue'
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
  <div class="summaries scrolls flex-none" role="region" aria-label="Figures by group" tabindex="0">
    <ShortTable
      class="sticky small"
      :headings="[target ?? 'Group', 'Rows', 'Gaps', ...figures.map(([, label]) => label)]"
    >
      <tr v-for="({ rows, gaps, spread }, group) in distribution.summaries" :key="group">
        <th scope="row"><ClassName :group="styles[group]" /></th>
        <td class="number">{{ formatCount(rows) }}</td>
        <td class="number">{{ formatCount(gaps) }}</td>
        <td v-for="[figure] in figures" :key="figure" class="number">{{ written(spread, figure) }}</td>
      </tr>
    </ShortTable>
  </div>
</template>

<style scoped>
.summaries {
  max-height: 146px;
  margin-top: 10px;
}
:deep(th:first-child) {
  width: 40%;
  max-width: 0;
  min-width: 110px;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>

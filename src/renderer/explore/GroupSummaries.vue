<script setup lang="ts">
// A table of a column's summary statistics within each of the target's groups.
import { computed } from 'vue'
import type { SummaryStatistics } from '#core/explore/distribution'
import { formatCount } from '#core/phrases'
import { formatDate } from '#core/table/table'
import type { Distribution } from '#presentation/explore'
import { formatNumber } from '#presentation/numbers'
import ClassName from '../charts/ClassName.vue'
import ShortTable from '../ui/ShortTable.vue'
import { groupStyles } from './group-styles'

const props = defineProps<{ distribution: Distribution; dates: boolean; target?: string }>()

const columns: { statistic: keyof SummaryStatistics; label: string }[] = [
  { statistic: 'min', label: 'Min' },
  { statistic: 'median', label: 'Median' },
  { statistic: 'mean', label: 'Mean' },
  { statistic: 'max', label: 'Max' },
  { statistic: 'deviation', label: 'Std. deviation' }
]
const styles = computed(() => groupStyles(props.distribution.groups))

function formatStatistic(statistics: SummaryStatistics | null, statistic: keyof SummaryStatistics): string {
  const value = statistics?.[statistic] ?? NaN
  if (!props.dates || Number.isNaN(value)) return formatNumber(value)
  return statistic === 'deviation' ? `${formatNumber(value, 3)} days` : formatDate(value, false)
}
</script>

<template>
  <div class="summaries scrolls flex-none" role="region" aria-label="Figures by group" tabindex="0">
    <ShortTable
      class="sticky small"
      :headings="[target ?? 'Group', 'Rows', 'Missing', ...columns.map(({ label }) => label)]"
    >
      <tr v-for="({ rows, missing, statistics }, group) in distribution.summaries" :key="group">
        <th scope="row"><ClassName :group="styles[group]" /></th>
        <td class="number">{{ formatCount(rows) }}</td>
        <td class="number">{{ formatCount(missing) }}</td>
        <td v-for="{ statistic } in columns" :key="statistic" class="number">
          {{ formatStatistic(statistics, statistic) }}
        </td>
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

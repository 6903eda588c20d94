<script setup lang="ts">
// A bar chart of the columns with the most missing values. A click on a bar lists its rows in the Data tab.
import type { TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { counted, formatCount } from '#core/phrases'
import { formatPercent } from '#presentation/numbers'
import { axisTitle } from '../charts/chart-setup'
import ChartFrame, { type DataTable } from '../charts/ChartFrame.vue'
import { nameTicks } from '../charts/labels'
import { theme } from '../charts/theme'
import { useListing } from '../state/use-listing'
import { clickOptions } from '../charts/clickable'

const MAX_BARS = 10

const props = defineProps<{ description: DatasetDescription }>()
const listing = useListing()

const incompleteColumns = computed(() =>
  props.description.columns.filter(({ missing }) => missing > 0).sort((a, b) => b.missing - a.missing)
)
const missingShare = (index: number): number =>
  incompleteColumns.value[index].missing / props.description.rowCount

const caption = computed(() => {
  const { columns, rowCount } = props.description
  const affectedCount = incompleteColumns.value.length
  const sentences = [
    `All ${counted(rowCount, 'row')}.`,
    `Values are missing in ${formatCount(affectedCount)} of ${counted(columns.length, 'column')}.`
  ]
  if (affectedCount > MAX_BARS) sentences.push(`The worst ${MAX_BARS} are shown.`)
  return sentences.join(' ')
})

const config = computed(() => {
  const charted = incompleteColumns.value.slice(0, MAX_BARS)
  return {
    type: 'bar',
    data: {
      labels: charted.map(({ name }) => name),
      datasets: [
        {
          data: charted.map((_, index) => 100 * missingShare(index)),
          backgroundColor: theme.value.muted,
          maxBarThickness: 22,
          minBarLength: 2
        }
      ]
    },
    options: {
      indexAxis: 'y',
      interaction: { mode: 'index', axis: 'y', intersect: false },
      ...clickOptions((index) =>
        listing.open({ column: charted[index].name, test: { kind: 'missing' }, negated: false })
      ),
      scales: {
        x: {
          ...axisTitle('Rows with a missing value (%)'),
          suggestedMax: 10,
          ticks: { maxTicksLimit: 6, maxRotation: 0 }
        },
        y: {
          ...axisTitle('Column'),
          grid: { display: false },
          ticks: { autoSkip: false, callback: nameTicks(charted.map(({ name }) => name)) }
        }
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          callbacks: {
            title: ([{ dataIndex }]: TooltipItem<'bar'>[]) => charted[dataIndex].name,
            label: ({ dataIndex }: TooltipItem<'bar'>) =>
              `${formatCount(charted[dataIndex].missing)} missing (${formatPercent(missingShare(dataIndex))})`,
            footer: () => 'Click to see these rows'
          }
        }
      }
    }
  }
})

function dataTable(): DataTable {
  return {
    columns: ['Column', 'Missing', 'Share of rows'],
    rows: incompleteColumns.value.map(({ name, missing }, index) => [
      name,
      missing,
      formatPercent(missingShare(index))
    ])
  }
}
</script>

<template>
  <ChartFrame
    v-if="incompleteColumns.length > 0"
    title="Missing values by column"
    :caption="caption"
    :config="config"
    :data-table="dataTable"
  />
  <div v-else class="stack">
    <h3>Missing values by column</h3>
    <p class="muted">No values are missing.</p>
  </div>
</template>

<script setup lang="ts">
import type { TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { counted, formatCount, shortened } from '#core/phrases'
import { formatPercent } from '#presentation/numbers'
import { axisTitle } from '../charts/chart-setup'
import ChartFrame, { type Figures } from '../charts/ChartFrame.vue'
import { theme } from '../charts/theme'
import { useListing } from '../state/use-listing'
import { clickable } from '../charts/clickable'

const MOST_BARS = 10

const props = defineProps<{ description: DatasetDescription }>()
const listing = useListing()

const withGaps = computed(() =>
  props.description.columns.filter(({ missing }) => missing > 0).sort((a, b) => b.missing - a.missing)
)
const shareOf = (index: number): number => withGaps.value[index].missing / props.description.rowCount

const caption = computed(() => {
  const { columns, rowCount } = props.description
  const most = withGaps.value.length > MOST_BARS ? `, the worst ${MOST_BARS} shown` : ''
  return `All ${counted(rowCount, 'row')}. Gaps in ${formatCount(withGaps.value.length)} of ${counted(columns.length, 'column')}${most}.`
})

const config = computed(() => {
  const shown = withGaps.value.slice(0, MOST_BARS)
  return {
    type: 'bar',
    data: {
      labels: shown.map(({ name }) => shortened(name, 20)),
      datasets: [
        {
          data: shown.map((_, index) => 100 * shareOf(index)),
          backgroundColor: theme.value.muted,
          maxBarThickness: 22,
          minBarLength: 2
        }
      ]
    },
    options: {
      indexAxis: 'y',
      interaction: { mode: 'index', axis: 'y', intersect: false },
      ...clickable((index) =>
        listing.open({ column: shown[index].name, test: { kind: 'gap' }, negated: false })
      ),
      scales: {
        x: {
          ...axisTitle('Rows with a gap (%)'),
          suggestedMax: 10,
          ticks: { maxTicksLimit: 6, maxRotation: 0 }
        },
        y: { ...axisTitle('Column'), grid: { display: false }, ticks: { autoSkip: false } }
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          callbacks: {
            title: ([{ dataIndex }]: TooltipItem<'bar'>[]) => shown[dataIndex].name,
            label: ({ dataIndex }: TooltipItem<'bar'>) =>
              `${counted(shown[dataIndex].missing, 'gap')} (${formatPercent(shareOf(dataIndex))})`,
            footer: () => 'Click to see these rows'
          }
        }
      }
    }
  }
})

function figures(): Figures {
  return {
    columns: ['Column', 'Gaps', 'Share of rows'],
    rows: withGaps.value.map(({ name, missing }, index) => [name, missing, formatPercent(shareOf(index))])
  }
}
</script>

<template>
  <ChartFrame
    v-if="withGaps.length > 0"
    title="Gaps by column"
    :caption="caption"
    :config="config"
    :figures="figures"
  />
  <div v-else class="stack">
    <h3>Gaps by column</h3>
    <p class="muted">No column has a gap.</p>
  </div>
</template>

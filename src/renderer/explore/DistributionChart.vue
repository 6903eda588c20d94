<script setup lang="ts">
// A column's bars, stacked by the target's groups. A click on one selects its rows.
import type { Scale, TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { Input } from '#contract/index'
import { counted, formatCount, shortened } from '#core/phrases'
import type { Distribution } from '#presentation/explore'
import { formatPercent } from '#presentation/numbers'
import { call } from '../bridge/client'
import { axisTitle } from '../charts/chart-setup'
import ChartFrame, { type Figures } from '../charts/ChartFrame.vue'
import { theme } from '../charts/theme'
import { useSelection } from '../state/selection'
import { clickable } from '../charts/clickable'
import { groupStyles } from './group-styles'
import { rowsWords } from './use-explore'

const MOST_TOOLTIP_LINES = 10

const props = defineProps<{
  title: string
  /** What was asked, and what came of it. */
  asked: Input<'explore.distribution'>
  distribution: Distribution
  /** Each bar is stretched to 100%. */
  shares?: boolean
  /** More levels than this stand upright, side by side. */
  mostLying: number
}>()
const selection = useSelection()

const totals = computed(() =>
  props.distribution.bars.map((_, bar) =>
    props.distribution.counts.reduce((sum, group) => sum + group[bar], 0)
  )
)
const total = computed(() => totals.value.reduce((sum, count) => sum + count, 0))
const ofTarget = computed(() => props.asked.column === props.asked.training?.target)
const stacked = computed(() => !ofTarget.value && props.distribution.counts.length > 1)
const asShares = computed(() => props.shares && stacked.value)

const datasets = computed(() => {
  const { groups, counts, histogram } = props.distribution
  const styles = groupStyles(groups)
  const sizes = histogram ? { barPercentage: 0.94, categoryPercentage: 1 } : { maxBarThickness: 52 }
  if (!stacked.value) {
    const backgroundColor =
      ofTarget.value && !histogram ? styles.map(({ colour }) => colour) : theme.value.classes[0]
    return [{ ...sizes, backgroundColor, data: totals.value.map((count) => count || null), minBarLength: 2 }]
  }
  return styles.map(({ label, colour, shape }, group) => ({
    ...sizes,
    label: shortened(label, 36),
    pointStyle: shape,
    backgroundColor: colour,
    data: counts[group].map((count, bar) =>
      asShares.value ? (100 * count) / (totals.value[bar] || 1) : count
    )
  }))
})

function tooltipLine({ datasetIndex, dataIndex }: TooltipItem<'bar'>): string {
  const { groups, counts } = props.distribution
  if (!stacked.value)
    return `${counted(totals.value[dataIndex], 'row')} (${formatPercent(totals.value[dataIndex] / total.value)})`
  const count = counts[datasetIndex][dataIndex]
  return `${shortened(groups.names[datasetIndex], 36)}: ${formatCount(count)} (${formatPercent(count / totals.value[dataIndex], 0)})`
}

function amongLargest({ raw }: TooltipItem<'bar'>, _: number, items: TooltipItem<'bar'>[]): boolean {
  return (
    Number(raw) > 0 && items.filter((other) => Number(other.raw) > Number(raw)).length < MOST_TOOLTIP_LINES
  )
}

async function select(bar: number): Promise<void> {
  const origin = `${props.asked.column} ${props.distribution.bars[bar]}${props.asked.training ? ', in training' : ''}`
  selection.set(await call('explore.barRows', { ...props.asked, bar }), origin)
}

function histogramScale(ticks: NonNullable<Distribution['histogram']>, bars: number): object {
  return {
    type: 'linear',
    min: 0,
    max: bars,
    offset: false,
    grid: { offset: false, drawOnChartArea: false },
    afterBuildTicks: (scale: Scale) => (scale.ticks = ticks.map(({ at }) => ({ value: at }))),
    ticks: { maxRotation: 0, autoSkip: false, callback: (_: number, index: number) => ticks[index].label }
  }
}

const config = computed(() => {
  const { bars, groups, histogram } = props.distribution
  const [along, across] = !histogram && bars.length <= props.mostLying ? ['y', 'x'] : ['x', 'y']
  const rows = props.asked.training ? 'training rows' : 'rows'
  return {
    type: 'bar',
    data: {
      labels: bars.map((bar, index) =>
        histogram
          ? index + 0.5
          : shortened(bar, 26) +
            (along === 'y' ? ` · ${formatPercent(totals.value[index] / total.value, 0)} of rows` : '')
      ),
      datasets: datasets.value
    },
    options: {
      indexAxis: along,
      interaction: { mode: 'index', axis: along, intersect: false },
      ...clickable(select),
      scales: {
        [along]: {
          ...axisTitle(props.asked.column),
          stacked: true,
          ...(histogram
            ? histogramScale(histogram, bars.length)
            : { grid: { display: false }, ticks: { autoSkipPadding: 0 } })
        },
        [across]: {
          ...axisTitle(asShares.value ? `Share of the bar’s ${rows} (%)` : `Number of ${rows}`),
          stacked: true,
          max: asShares.value ? 100 : undefined,
          ticks: { precision: 0, maxTicksLimit: 7, maxRotation: 0 }
        }
      },
      plugins: {
        legend: {
          display: stacked.value,
          maxHeight: 110,
          title: { display: groups.ordered, text: props.asked.training?.target, padding: { top: 6 } }
        },
        tooltip: {
          filter: amongLargest,
          callbacks: {
            title: ([item]: TooltipItem<'bar'>[]) => item && shortened(bars[item.dataIndex], 80),
            label: tooltipLine,
            footer: () => 'Click to select these rows'
          }
        }
      }
    }
  }
})

function figures(): Figures {
  const { bars, groups, counts } = props.distribution
  return {
    columns: [props.asked.column, 'Rows', 'Share', ...(stacked.value ? groups.names : [])],
    rows: bars.map((name, bar) => [
      name,
      totals.value[bar],
      formatPercent(totals.value[bar] / total.value),
      ...(stacked.value ? counts.map((group) => group[bar]) : [])
    ])
  }
}
</script>

<template>
  <ChartFrame
    :key="`${!distribution.histogram} ${distribution.bars.length <= mostLying}`"
    :title="title"
    :caption="`${rowsWords(total, total, !!asked.training)}.`"
    :config="config"
    :figures="figures"
  />
</template>

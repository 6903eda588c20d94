<script setup lang="ts">
// A bar chart or histogram of one column, stacked by the target's groups. A click on a bar selects its rows.
import type { Scale, TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { Input } from '#contract/index'
import { counted, formatCount } from '#core/phrases'
import { shortened, shortenedApart } from '#core/short-names'
import type { Distribution } from '#presentation/explore'
import { formatPercent } from '#presentation/numbers'
import { call } from '../bridge/client'
import { axisTitle } from '../charts/chart-setup'
import ChartFrame, { type DataTable } from '../charts/ChartFrame.vue'
import { nameTicks } from '../charts/labels'
import { theme } from '../charts/theme'
import { useSelection } from '../state/selection'
import { clickOptions } from '../charts/clickable'
import { groupStyles } from './group-styles'
import { describeRows } from './use-explore'

const MAX_TOOLTIP_LINES = 10

const props = defineProps<{
  title: string
  /** The request that produced the distribution. */
  asked: Input<'explore.distribution'>
  distribution: Distribution
  /** If true, each bar is scaled to 100%. */
  shares?: boolean
  /** The maximum number of levels for horizontal bars. With more levels, the bars are vertical. */
  maxHorizontalBars: number
}>()
const selection = useSelection()

const barTotals = computed(() =>
  props.distribution.bars.map((_, bar) =>
    props.distribution.counts.reduce((sum, group) => sum + group[bar], 0)
  )
)
const total = computed(() => barTotals.value.reduce((sum, count) => sum + count, 0))
const isTarget = computed(() => props.asked.column === props.asked.training?.target)
const isStacked = computed(() => !isTarget.value && props.distribution.counts.length > 1)
const isHorizontal = computed(
  () => !props.distribution.histogram && props.distribution.bars.length <= props.maxHorizontalBars
)
const asShares = computed(() => props.shares && isStacked.value)

const datasets = computed(() => {
  const { groups, counts, histogram } = props.distribution
  const styles = groupStyles(groups)
  const sizes = histogram ? { barPercentage: 0.94, categoryPercentage: 1 } : { maxBarThickness: 52 }
  if (!isStacked.value) {
    const barsAreClasses = isTarget.value && !histogram
    const backgroundColor = barsAreClasses ? styles.map(({ colour }) => colour) : theme.value.classes[0]
    // An empty bar is null, so that it does not get the minimum length.
    const data = barTotals.value.map((count) => (count > 0 ? count : null))
    return [{ ...sizes, backgroundColor, data, minBarLength: 2 }]
  }
  return styles.map(({ label, colour, shape }, group) => ({
    ...sizes,
    label,
    pointStyle: shape,
    backgroundColor: colour,
    data: counts[group].map((count, bar) =>
      asShares.value ? (100 * count) / (barTotals.value[bar] || 1) : count
    )
  }))
})

function tooltipLine({ datasetIndex, dataIndex }: TooltipItem<'bar'>): string {
  const { groups, counts } = props.distribution
  const barTotal = barTotals.value[dataIndex]
  if (!isStacked.value) return `${counted(barTotal, 'row')} (${formatPercent(barTotal / total.value)})`
  const name = shortenedApart(groups.names, 36)[datasetIndex]
  const count = counts[datasetIndex][dataIndex]
  return `${name}: ${formatCount(count)} (${formatPercent(count / barTotal, 0)})`
}

/** A tooltip lists only the largest groups in its bar. */
function isAmongLargest(item: TooltipItem<'bar'>, _index: number, items: TooltipItem<'bar'>[]): boolean {
  const size = Number(item.raw)
  const largerCount = items.filter((other) => Number(other.raw) > size).length
  return size > 0 && largerCount < MAX_TOOLTIP_LINES
}

async function select(bar: number): Promise<void> {
  const { column, training } = props.asked
  const barName = `${column} ${props.distribution.bars[bar]}`
  const rows = await call('explore.barRows', { ...props.asked, bar })
  selection.set(rows, training ? `${barName}, in training` : barName)
}

function histogramScale(ticks: NonNullable<Distribution['histogram']>, barCount: number): object {
  return {
    type: 'linear',
    min: 0,
    max: barCount,
    offset: false,
    grid: { offset: false, drawOnChartArea: false },
    afterBuildTicks(scale: Scale) {
      scale.ticks = ticks.map(({ position }) => ({ value: position }))
    },
    ticks: { maxRotation: 0, autoSkip: false, callback: (_: number, index: number) => ticks[index].label }
  }
}

/** A horizontal bar has room for its share of the rows, after its name. */
function levelScale(names: string[]): object {
  const shares = isHorizontal.value
    ? barTotals.value.map((count) => ` · ${formatPercent(count / total.value, 0)}`)
    : []
  return { grid: { display: false }, ticks: { autoSkipPadding: 0, callback: nameTicks(names, shares) } }
}

const config = computed(() => {
  const { bars, groups, histogram } = props.distribution
  const barAxis = isHorizontal.value ? 'y' : 'x'
  const countAxis = isHorizontal.value ? 'x' : 'y'
  const rows = props.asked.training ? 'training rows' : 'rows'
  return {
    type: 'bar',
    data: {
      // A histogram's axis is linear, so its bars are labelled with their positions.
      labels: histogram ? bars.map((_, bar) => bar + 0.5) : bars,
      datasets: datasets.value
    },
    options: {
      indexAxis: barAxis,
      interaction: { mode: 'index', axis: barAxis, intersect: false },
      ...clickOptions(select),
      scales: {
        [barAxis]: {
          ...axisTitle(props.asked.column),
          stacked: true,
          ...(histogram ? histogramScale(histogram, bars.length) : levelScale(bars))
        },
        [countAxis]: {
          ...axisTitle(asShares.value ? `Share of the bar’s ${rows} (%)` : `Number of ${rows}`),
          stacked: true,
          max: asShares.value ? 100 : undefined,
          ticks: { precision: 0, maxTicksLimit: 7, maxRotation: 0 }
        }
      },
      plugins: {
        legend: {
          display: isStacked.value,
          title: { display: groups.ordered, text: props.asked.training?.target, padding: { top: 6 } }
        },
        tooltip: {
          filter: isAmongLargest,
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

function dataTable(): DataTable {
  const { bars, groups, counts } = props.distribution
  return {
    columns: [props.asked.column, 'Rows', 'Share', ...(isStacked.value ? groups.names : [])],
    rows: bars.map((name, bar) => [
      name,
      barTotals.value[bar],
      formatPercent(barTotals.value[bar] / total.value),
      ...(isStacked.value ? counts.map((group) => group[bar]) : [])
    ])
  }
}
</script>

<template>
  <ChartFrame
    :key="`${!distribution.histogram} ${distribution.bars.length <= maxHorizontalBars}`"
    :title="title"
    :caption="`${describeRows(total, total, !!asked.training)}.`"
    :config="config"
    :data-table="dataTable"
  />
</template>

<script setup lang="ts">
// Draws one feature's effect (its partial dependence), as a curve over a histogram of the training rows or as one bar
// per level. Dots show the actual outcomes of the rows with each value.
import type { ChartDataset, TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type Effect, isByLevel } from '#core/explain/effects'
import { sumOf } from '#core/numeric/statistics'
import { counted } from '#core/phrases'
import { mix } from '#presentation/colours'
import { effectName, effectSubject, formatFeatureValue, formatOutcome } from '#presentation/effects'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { axisTitle } from '../../charts/chart-setup'
import ChartFrame, { type DataTable } from '../../charts/ChartFrame.vue'
import { stylesByName } from '../../charts/class-style'
import { nameTicks } from '../../charts/labels'
import { theme } from '../../charts/theme'
import { classNames } from '../../model-state/classes'

/** The histogram's tallest bar takes this share of the height. */
const HISTOGRAM_HEIGHT = 0.2
/** Heights in pixels. `titled` is for one of several charts, which have titles and are shorter than a single chart. */
const HEIGHT = { titled: 280, alone: 400, aroundBars: 150, perLevel: 10, perBar: 8 }
/** If the levels' shares add up to at least this, no level was omitted. It is below 1 to allow for rounding. */
const ALL_ROWS_SHARE = 0.999

type Item = TooltipItem<'bar' | 'line'>

const props = defineProps<{ effect: Effect; model: ModelSummary; titled: boolean }>()

const asBars = computed(() => isByLevel(props.effect))
const isShare = computed(() => props.effect.measure !== 'value')
const subject = computed(() => {
  const { lines, measure } = props.effect
  if (lines.length === 1) return effectSubject(props.effect)
  return measure === 'share' ? 'share predicted as each class' : 'chance of each class'
})

/**
 * The indices of the effect's values, in the order in which they are drawn. A plain category's levels are sorted
 * by their effect.
 */
const order = computed(() => {
  const { values, feature, lines } = props.effect
  const byEffect = (a: number, b: number): number => lines[0].predicted[b] - lines[0].predicted[a]
  return feature.type === 'category' ? [...values.keys()].sort(byEffect) : [...values.keys()]
})

const outcomeDatasets = computed((): ChartDataset<'bar' | 'line', object[]>[] => {
  const { lines, values } = props.effect
  const stylesByClass = stylesByName(classNames(props.model))
  const hasSeveralLines = lines.length > 1
  const pointsOf = (line: number[]): object[] =>
    order.value.map((at, position) =>
      asBars.value ? { x: line[at], y: position } : { x: values[at], y: line[at] }
    )
  const predicted = lines.map(({ label, predicted }) => {
    const { colour, shape } = stylesByClass.get(label) ?? {
      colour: theme.value.accent,
      shape: 'rect' as const
    }
    return {
      type: asBars.value ? ('bar' as const) : ('line' as const),
      label: hasSeveralLines ? (label ?? '') : 'the model, all else equal',
      data: pointsOf(predicted),
      backgroundColor: colour,
      borderColor: colour,
      borderWidth: asBars.value ? 0 : 2,
      pointStyle: hasSeveralLines ? shape : ('rect' as const),
      pointRadius: hasSeveralLines ? 3 : 0,
      maxBarThickness: 22,
      clip: 8,
      order: 1
    }
  })
  const actual = {
    type: 'line' as const,
    label: 'actual, in the rows with that value',
    data: pointsOf(lines[0].actual),
    showLine: false,
    pointRadius: 3.5,
    borderWidth: 1.5,
    borderColor: theme.value.text,
    backgroundColor: theme.value.surface,
    clip: 8
  }
  return hasSeveralLines ? predicted : [...predicted, actual]
})

const histogram = computed((): ChartDataset<'line', object[]> => ({
  type: 'line',
  label: 'where the rows lie',
  data: props.effect.histogram.flatMap(({ from, to, share }) => [from, to].map((x) => ({ x, y: share }))),
  yAxisID: 'rows',
  fill: 'origin',
  borderWidth: 0,
  pointStyle: 'rect',
  pointRadius: 0,
  pointHoverRadius: 0,
  backgroundColor: mix(theme.value.surface, theme.value.muted, 0.25),
  order: 2
}))

/** The axis of the predicted outcome. */
function outcomeScale(): object {
  const formatTick = (value: number): string =>
    isShare.value ? `${formatNumber(100 * value)}%` : formatNumber(value)
  return {
    type: 'linear',
    beginAtZero: isShare.value || asBars.value,
    ...axisTitle(subject.value),
    ticks: { maxTicksLimit: 6, maxRotation: 0, callback: formatTick }
  }
}

/** The feature's axis in a bar chart. */
function levelScale(): object {
  const { effect } = props
  const labels = order.value.map((at) => formatFeatureValue(effect, effect.values[at]))
  const shares = order.value.map((at) => ` · ${formatPercent(effect.shares[at], 0)}`)
  return {
    type: 'category',
    labels,
    grid: { display: false },
    ticks: { autoSkip: false, color: theme.value.text, callback: nameTicks(labels, shares) },
    ...axisTitle(`${effectName(effect)} · share of rows`)
  }
}

/** The feature's axis in a line chart. */
function valueScale(): object {
  const { effect } = props
  return {
    type: 'linear',
    min: effect.values[0],
    max: effect.values.at(-1),
    ticks: {
      maxTicksLimit: 7,
      maxRotation: 0,
      includeBounds: false,
      callback: (value: number) => formatFeatureValue(effect, value)
    },
    ...axisTitle(effectName(effect))
  }
}

function histogramScale(): object {
  const tallest = Math.max(...props.effect.histogram.map(({ share }) => share))
  return { display: false, min: 0, max: tallest / HISTOGRAM_HEIGHT }
}

function tooltipTitle([item]: Item[]): string {
  if (!item) return ''
  const { effect } = props
  const value = effect.values[order.value[item.dataIndex]]
  return `${effectName(effect)} = ${formatFeatureValue(effect, value)}`
}

function tooltipLabel({ dataset, datasetIndex, dataIndex }: Item): string {
  const { effect } = props
  // The dataset that follows the predicted lines holds the actual outcomes.
  const line = effect.lines[datasetIndex]?.predicted ?? effect.lines[0].actual
  return `${dataset.label}: ${formatOutcome(effect, line[order.value[dataIndex]])}`
}

const config = computed(() => {
  const sharedOptions = {
    layout: { padding: { top: 6, right: 8 } },
    plugins: {
      legend: { labels: { sort: (a: Item, b: Item) => a.datasetIndex - b.datasetIndex } },
      tooltip: {
        // The histogram has no tooltip.
        filter: ({ datasetIndex }: Item) => datasetIndex < outcomeDatasets.value.length,
        callbacks: { title: tooltipTitle, label: tooltipLabel }
      }
    }
  }
  if (asBars.value) {
    return {
      type: 'bar',
      data: { datasets: outcomeDatasets.value },
      options: {
        ...sharedOptions,
        indexAxis: 'y',
        interaction: { mode: 'index', axis: 'y', intersect: false },
        scales: { x: outcomeScale(), y: levelScale() }
      }
    }
  }
  return {
    type: 'line',
    data: { datasets: [...outcomeDatasets.value, histogram.value] },
    options: {
      ...sharedOptions,
      indexAxis: 'x',
      interaction: { mode: 'nearest', axis: 'x', intersect: false },
      scales: { x: valueScale(), y: outcomeScale(), rows: histogramScale() }
    }
  }
})

const height = computed(() => {
  const { values, lines } = props.effect
  const usualHeight = props.titled ? HEIGHT.titled : HEIGHT.alone
  if (!asBars.value) return usualHeight
  const levelHeight = HEIGHT.perLevel + HEIGHT.perBar * lines.length
  return Math.max(usualHeight, HEIGHT.aroundBars + values.length * levelHeight)
})

const caption = computed(() => {
  const { rows, measure, values, shares, feature } = props.effect
  const sentences = [`The mean prediction for ${counted(rows, 'training row')}, if they all had that value.`]
  if (measure === 'probability' && !props.model.hasProbabilities)
    sentences.push('The chances are estimated from how the scores did on unseen rows.')
  if (feature.type === 'category' && sumOf(shares) < ALL_ROWS_SHARE)
    sentences.push(`The ${values.length} commonest levels are shown.`)
  return sentences.join(' ')
})

function dataTable(): DataTable {
  const { effect } = props
  return {
    columns: [
      effectName(effect),
      'Share of rows',
      ...effect.lines.flatMap((line) => [
        effectSubject(effect, line),
        line.label === null ? 'actual' : `actual: ${line.label}`
      ])
    ],
    rows: order.value.map((at) => [
      formatFeatureValue(effect, effect.values[at]),
      effect.shares[at],
      ...effect.lines.flatMap(({ predicted, actual }) => [predicted[at], actual[at]])
    ])
  }
}
</script>

<template>
  <ChartFrame
    class="flex-none"
    :style="{ height: `${height}px` }"
    :title="`Effect of ${effectName(effect)}`"
    :untitled="!titled"
    :caption="caption"
    :config="config"
    :data-table="dataTable"
  />
</template>

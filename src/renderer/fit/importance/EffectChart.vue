<script setup lang="ts">
// One effect: a curve over the training rows' histogram, or a bar for each level. Beside it, what those rows really had.
import type { ChartDataset, TooltipItem } from 'chart.js'
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type Effect, isByLevel } from '#core/explain/effects'
import { counted, shortened } from '#core/phrases'
import { mix } from '#presentation/colours'
import { effectName, effectSubject, effectValue, formatOutcome } from '#presentation/effects'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { axisTitle } from '../../charts/chart-setup'
import ChartFrame, { type Figures } from '../../charts/ChartFrame.vue'
import { stylesByName } from '../../charts/class-style'
import { theme } from '../../charts/theme'
import { classNames } from '../../model-state/classes'

/** The histogram's tallest bar takes this share of the height. */
const HISTOGRAM_HEIGHT = 0.2

const props = defineProps<{ effect: Effect; model: ModelSummary; titled: boolean }>()

const asBars = computed(() => isByLevel(props.effect))
const isShare = computed(() => props.effect.measure !== 'value')
const subject = computed(() => {
  const { lines, measure } = props.effect
  if (lines.length === 1) return effectSubject(props.effect)
  return measure === 'share' ? 'share predicted as each class' : 'chance of each class'
})

/** A plain category's levels go by their effect. */
const order = computed(() => {
  const { values, feature, lines } = props.effect
  const byEffect = (a: number, b: number): number => lines[0].predicted[b] - lines[0].predicted[a]
  return feature.type === 'category' ? [...values.keys()].sort(byEffect) : [...values.keys()]
})

const outcomes = computed((): ChartDataset<'bar' | 'line', object[]>[] => {
  const { lines, values } = props.effect
  const looks = stylesByName(classNames(props.model))
  const dataOf = (line: number[]): object[] =>
    order.value.map((at, place) =>
      asBars.value ? { x: line[at], y: place } : { x: values[at], y: line[at] }
    )
  const predicted = lines.map(({ label, predicted }) => {
    const { colour, shape } = looks.get(label) ?? { colour: theme.value.accent, shape: 'rect' as const }
    return {
      type: asBars.value ? ('bar' as const) : ('line' as const),
      label: lines.length > 1 ? shortened(label ?? '', 30) : 'the model, all else equal',
      data: dataOf(predicted),
      backgroundColor: colour,
      borderColor: colour,
      borderWidth: asBars.value ? 0 : 2,
      pointStyle: lines.length > 1 ? shape : ('rect' as const),
      pointRadius: lines.length > 1 ? 3 : 0,
      maxBarThickness: 22,
      clip: 8,
      order: 1
    }
  })
  const actual = {
    type: 'line' as const,
    label: 'actual, in the rows with that value',
    data: dataOf(lines[0].actual),
    showLine: false,
    pointRadius: 3.5,
    borderWidth: 1.5,
    borderColor: theme.value.text,
    backgroundColor: theme.value.surface,
    clip: 8
  }
  return lines.length > 1 ? predicted : [...predicted, actual]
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

const config = computed(() => {
  const { effect } = props
  const { values, shares, lines } = effect
  const outcome = {
    type: 'linear',
    beginAtZero: isShare.value || asBars.value,
    ...axisTitle(subject.value),
    ticks: {
      maxTicksLimit: 6,
      maxRotation: 0,
      callback: (value: number) => (isShare.value ? `${formatNumber(100 * value)}%` : formatNumber(value))
    }
  }
  const levels = {
    type: 'category',
    labels: order.value.map(
      (at) => `${shortened(effectValue(effect, values[at]), 24)} · ${formatPercent(shares[at], 0)} of rows`
    ),
    grid: { display: false },
    ticks: { autoSkip: false, color: theme.value.text },
    ...axisTitle(`${effectName(effect)} · share of rows`)
  }
  const along = {
    type: 'linear',
    min: values[0],
    max: values.at(-1),
    ticks: {
      maxTicksLimit: 7,
      maxRotation: 0,
      includeBounds: false,
      callback: (value: number) => effectValue(effect, value)
    },
    ...axisTitle(effectName(effect))
  }
  const rows = {
    display: false,
    min: 0,
    max: Math.max(...effect.histogram.map(({ share }) => share)) / HISTOGRAM_HEIGHT
  }
  type Item = TooltipItem<'bar' | 'line'>
  return {
    type: asBars.value ? 'bar' : 'line',
    data: { datasets: asBars.value ? outcomes.value : [...outcomes.value, histogram.value] },
    options: {
      indexAxis: asBars.value ? 'y' : 'x',
      interaction: {
        mode: asBars.value ? 'index' : 'nearest',
        axis: asBars.value ? 'y' : 'x',
        intersect: false
      },
      layout: { padding: { top: 6, right: 8 } },
      scales: asBars.value ? { x: outcome, y: levels } : { x: along, y: outcome, rows },
      plugins: {
        legend: { labels: { sort: (a: Item, b: Item) => a.datasetIndex - b.datasetIndex } },
        tooltip: {
          filter: ({ datasetIndex }: Item) => datasetIndex < outcomes.value.length,
          callbacks: {
            title: ([item]: Item[]) =>
              item
                ? `${effectName(effect)} = ${effectValue(effect, values[order.value[item.dataIndex]])}`
                : '',
            label: ({ dataset, datasetIndex, dataIndex }: Item) =>
              `${dataset.label}: ${formatOutcome(effect, (lines[datasetIndex]?.predicted ?? lines[0].actual)[order.value[dataIndex]])}`
          }
        }
      }
    }
  }
})

const height = computed(() => {
  const { values, lines } = props.effect
  return Math.max(props.titled ? 280 : 400, asBars.value ? 150 + values.length * (10 + 8 * lines.length) : 0)
})

const caption = computed(() => {
  const { rows, measure, values, shares, feature } = props.effect
  const chances =
    measure === 'probability' && !props.model.hasProbabilities
      ? ' Scores are read as chances, by how they did on unseen rows.'
      : ''
  const shown = shares.reduce((sum, share) => sum + share)
  const left =
    feature.type === 'category' && shown < 0.999 ? ` The ${values.length} commonest levels are shown.` : ''
  return `The mean prediction for ${counted(rows, 'training row')}, were they all to have that value.${chances}${left}`
})

function figures(): Figures {
  const { effect } = props
  return {
    columns: [
      effectName(effect),
      'Share of rows',
      ...effect.lines.flatMap((line) => [
        effectSubject(effect, line),
        `actual${line.label === null ? '' : `: ${line.label}`}`
      ])
    ],
    rows: order.value.map((at) => [
      effectValue(effect, effect.values[at]),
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
    :figures="figures"
  />
</template>

<script setup lang="ts">
// Permutation importance: how much worse the metric gets when each feature is shuffled.
import { computed } from 'vue'
import type { ModelImportance } from '#contract/features'
import { counted, formatCount } from '#core/phrases'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { mix } from '#presentation/colours'
import { formatMetric } from '#presentation/metrics'
import { formatNumber } from '#presentation/numbers'
import type { Figures } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'
import RankedBars from './RankedBars.vue'

const props = defineProps<{ importance: ModelImportance }>()
defineEmits<{ open: [name: string] }>()

/** How a loss in the metric is worded and scaled. A metric that is a share is shown in percentage points. */
const lossFormat = computed(() => {
  const { metric } = props.importance
  const { unit, higherIsBetter } = metrics[metric]
  const change = `${higherIsBetter ? 'fall' : 'rise'} in ${metricInWords(metric)}`
  const axis = `${change} when shuffled`
  if (unit === 'share') return { change, factor: 100, unit: ' points', axis: `${axis}, in points` }
  return { change, factor: 1, unit: '', axis }
})
const colour = computed(() => mix(theme.value.surface, theme.value.accent, 0.6))

const bars = computed(() => {
  const { factor, unit, change } = lossFormat.value
  return props.importance.features.map(({ name, loss, spread }) => ({
    name,
    value: factor * loss,
    spread: factor * spread,
    colour: colour.value,
    tooltip: `${change}: ${formatNumber(factor * loss, 3)} ± ${formatNumber(factor * spread, 2)}${unit}`
  }))
})
const legend = computed(() => [
  { text: `mean of ${counted(props.importance.shuffles, 'shuffle')}`, colour: colour.value },
  { text: '± 1 standard deviation', colour: theme.value.text, line: true }
])

const caption = computed(() => {
  const { metric, score, rows, unseenRows, folds } = props.importance
  const sample = rows < unseenRows ? `a sample of ${formatCount(rows)} of ` : ''
  const testRows =
    folds === null
      ? counted(unseenRows, 'held-out row')
      : `${counted(unseenRows, 'row')} in ${counted(folds, 'fold')}, each scored by a fit that had not seen it`
  return `On ${sample}${testRows}. Unshuffled ${metricInWords(metric)}: ${formatMetric(metric, score)}.`
})

function figures(): Figures {
  return {
    columns: ['Feature', lossFormat.value.axis, 'Standard deviation'],
    rows: bars.value.map(({ name, value, spread }) => [name, value, spread])
  }
}
</script>

<template>
  <RankedBars
    title="Permutation importance"
    :caption="caption"
    :axis="lossFormat.axis"
    :bars="bars"
    :legend="legend"
    :figures="figures"
    @open="$emit('open', $event)"
  />
</template>

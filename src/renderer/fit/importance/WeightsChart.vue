<script setup lang="ts">
// The weights of a linear model, the largest first. With many classes, it shows one pair's machine at a time.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { byTask, isRegression } from '#core/tasks/by-task'
import { loggedName } from '#core/tasks/fitted-target'
import { scalingNames } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import { useQuery } from '../../bridge/use-request'
import type { Figures } from '../../charts/ChartFrame.vue'
import { classStyles } from '../../charts/class-style'
import { theme } from '../../charts/theme'
import RequestFrame from '../../ui/RequestFrame.vue'
import SelectBox from '../../ui/SelectBox.vue'
import { classNames } from '../../model-state/classes'
import RankedBars from './RankedBars.vue'

const props = defineProps<{ model: ModelSummary }>()

const machine = ref(0)
const report = useQuery('solver.report', () => ({ modelId: props.model.id, machine: machine.value }))
const classes = computed(() => classNames(props.model))
const pairChoices = computed(
  () =>
    report.value?.machines.map(({ pair }, value) => ({
      value,
      label: pair?.map((label) => classes.value[label]).join(' against ') ?? ''
    })) ?? []
)

/** The legend's two entries: what a negative weight means, and what a positive one does. */
const sides = computed(() =>
  byTask(props.model.fittedTarget, {
    classify({ classes }) {
      const styles = classStyles(classes)
      return (report.value?.machine.pair ?? [0, 1]).map((label) => ({
        text: `towards ${classes[label]}`,
        colour: styles[label]?.colour ?? theme.value.muted
      }))
    },
    outliers: () => [],
    regress: () => [
      { text: 'lowers the prediction', colour: theme.value.classes[1] },
      { text: 'raises the prediction', colour: theme.value.classes[0] }
    ]
  })
)

const terms = computed(
  () =>
    report.value?.machine.weights?.terms.toSorted((a, b) => Math.abs(b.prepared) - Math.abs(a.prepared)) ?? []
)
const bars = computed(() => {
  const [negative, positive] = sides.value
  return terms.value.map(({ name, prepared, original }) => ({
    name,
    value: prepared,
    spread: 0,
    colour: prepared > 0 ? positive.colour : negative.colour,
    tooltip: `θ = ${formatNumber(prepared)}, or ${formatNumber(original)} in your units`
  }))
})
const caption = computed(() => {
  const { settings, fittedTarget } = props.model
  const aboutUnits =
    settings.scale === 'none'
      ? 'The numbers are unscaled, so a weight’s size depends on its column’s units.'
      : `Numbers are ${scalingNames[settings.scale]}. A category has a weight for each level.`
  const isLogged = isRegression(fittedTarget) && fittedTarget.log
  return isLogged
    ? `${aboutUnits} The weighted columns add up to ${loggedName(fittedTarget)}, so 0.01 in your units is about 1%.`
    : aboutUnits
})

function figures(): Figures {
  return {
    columns: ['Column', 'θ, prepared', 'θ, in your units'],
    rows: terms.value.map(({ name, prepared, original }) => [name, prepared, original])
  }
}
</script>

<template>
  <RequestFrame :request="report">
    <RankedBars
      v-if="bars.length > 0"
      title="Weights of the linear model"
      :caption="caption"
      axis="weight θ"
      :bars="bars"
      :legend="sides"
      :figures="figures"
    >
      <SelectBox
        v-if="pairChoices.length > 1"
        class="pair"
        label="Pair of classes"
        :choices="pairChoices"
        :model-value="report.value?.shown ?? 0"
        @update:model-value="machine = $event"
      />
    </RankedBars>
  </RequestFrame>
</template>

<style scoped>
.pair {
  max-width: 220px;
}
</style>

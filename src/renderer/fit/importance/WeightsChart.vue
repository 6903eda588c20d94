<script setup lang="ts">
// The weights of a linear model, the largest first. With more than two classes, shows the SVM for one pair of classes
// at a time.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { largestWeightsFirst, weightsChart } from '#presentation/charts/features'
import { useQuery } from '../../bridge/use-request'
import type { DataTable } from '../../charts/ChartFrame.vue'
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

const terms = computed(() => largestWeightsFirst(report.value?.machine.weights?.terms ?? []))
const chart = computed(() =>
  weightsChart(terms.value, {
    fittedTarget: props.model.fittedTarget,
    scaling: props.model.settings.scale,
    pair: report.value?.machine.pair ?? null,
    palette: theme.value.classes
  })
)

function dataTable(): DataTable {
  return {
    columns: ['Column', 'θ, prepared', 'θ, in your units'],
    rows: terms.value.map(({ name, prepared, original }) => [name, prepared, original])
  }
}
</script>

<template>
  <RequestFrame :request="report">
    <RankedBars v-if="terms.length > 0" v-bind="chart" :data-table="dataTable">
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

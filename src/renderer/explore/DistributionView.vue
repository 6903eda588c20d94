<script setup lang="ts">
// Shows the distribution of one column as counts, shares or a box plot, optionally split by the target.
import { computed } from 'vue'
import { findNamed } from '#core/named'
import type { FitSettings } from '#core/settings/settings'
import { useQuery } from '../bridge/use-request'
import { theme } from '../charts/theme'
import { useFit } from '../model-state/use-fit'
import { type Choice, namedChoices, useChoice } from '../ui/choice'
import RequestFrame from '../ui/RequestFrame.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import SelectBox from '../ui/SelectBox.vue'
import BoxChart from './BoxChart.vue'
import DistributionChart from './DistributionChart.vue'
import GroupSummaries from './GroupSummaries.vue'
import TargetSwitch from './TargetSwitch.vue'
import { useExplore } from './use-explore'

const props = defineProps<{ settings: FitSettings; column: string }>()

type ChartForm = 'counts' | 'shares' | 'boxes'

const fit = useFit()
const explore = useExplore()
const request = useQuery('explore.distribution', () => ({
  ...explore.rowsFor([props.column]),
  column: props.column
}))
const answer = computed(() => request.answer)

const columnChoices = computed(() => namedChoices(fit.columns.map(({ name }) => name)))
const isSplitByTarget = computed(() => {
  const asked = answer.value?.asked
  return !!asked?.training && asked.training.target !== asked.column
})
const isDate = computed(() => findNamed(fit.columns, answer.value?.asked.column)?.type === 'date')
const title = computed(() => {
  const { column, training } = answer.value?.asked ?? {}
  return isSplitByTarget.value ? `${column}, by ${training?.target}` : `Distribution of ${column}`
})
const forms = computed((): Choice<ChartForm>[] => [
  { value: 'counts', label: 'Counts' },
  { value: 'shares', label: 'Shares' },
  { value: 'boxes', label: 'Boxes', disabled: !answer.value?.value.histogram }
])
const form = useChoice<ChartForm>((chosen) => {
  if (!answer.value || !isSplitByTarget.value) return 'counts'
  const { groups, histogram } = answer.value.value
  // With more classes than colours, stacked bars are unreadable, so default to a box plot.
  const wanted = chosen ?? (groups.names.length > theme.value.classes.length ? 'boxes' : 'counts')
  return wanted === 'boxes' && !histogram ? 'counts' : wanted
})
const features = computed({ get: () => props.settings.features, set: (features) => fit.change({ features }) })
</script>

<template>
  <div class="card stack grow">
    <div class="row wrap controls">
      <SelectBox
        class="column"
        label="Column"
        :model-value="column"
        :choices="columnChoices"
        @update:model-value="explore.showColumn"
      />
      <TargetSwitch />
      <SegmentedControl v-if="isSplitByTarget" v-model="form" label="Form of the chart" :choices="forms" />
      <label v-if="column !== settings.target" class="check push"
        ><input v-model="features" type="checkbox" :value="column" />Use in Fit</label
      >
    </div>
    <RequestFrame :request="request">
      <template v-if="answer">
        <BoxChart
          v-if="form === 'boxes' && answer.asked.training"
          :title="title"
          :column="answer.asked.column"
          :target="answer.asked.training.target"
          :distribution="answer.value"
          :dates="isDate"
        />
        <DistributionChart
          v-else
          :title="title"
          :asked="answer.asked"
          :distribution="answer.value"
          :shares="form === 'shares'"
          :max-horizontal-bars="20"
        />
        <GroupSummaries
          v-if="answer.value.histogram"
          :distribution="answer.value"
          :dates="isDate"
          :target="answer.asked.training?.target"
        />
      </template>
    </RequestFrame>
  </div>
</template>

<style scoped>
.controls {
  gap: 8px 14px;
}
.column {
  width: 160px;
}
</style>

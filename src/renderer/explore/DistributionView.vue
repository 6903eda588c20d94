<script setup lang="ts">
import { computed, ref } from 'vue'
import type { FitSettings } from '#core/model/settings'
import { useFit } from '../fit/use-fit'
import { useDataset } from '../state/dataset'
import { namedChoices } from '../ui/choice'
import RequestFrame from '../ui/RequestFrame.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import SelectBox from '../ui/SelectBox.vue'
import DistributionChart from './DistributionChart.vue'
import GroupSummaries from './GroupSummaries.vue'
import TargetSwitch from './TargetSwitch.vue'
import { useAnswer } from './use-answer'
import { useExplore } from './use-explore'

const props = defineProps<{ settings: FitSettings; column: string }>()

const heights = [
  { value: 'counts', label: 'Counts' },
  { value: 'shares', label: 'Shares' }
] as const

const dataset = useDataset()
const fit = useFit()
const explore = useExplore()
const height = ref<'counts' | 'shares'>('counts')
const { request, answer } = useAnswer('explore.distribution', () => ({
  versionId: dataset.value.versionId,
  training: explore.trainingFor([props.column]),
  column: props.column
}))

const choices = computed(() => namedChoices(fit.columns.map(({ name }) => name)))
const split = computed(
  () => !!answer.value?.asked.training && answer.value.asked.training.target !== answer.value.asked.column
)
const dates = computed(() =>
  fit.columns.some(({ name, type }) => name === answer.value?.asked.column && type === 'date')
)
const features = computed({ get: () => props.settings.features, set: (features) => fit.change({ features }) })
</script>

<template>
  <div class="card stack grow">
    <div class="row wrap controls">
      <SelectBox
        class="column"
        label="Column"
        :model-value="column"
        :choices="choices"
        @update:model-value="explore.showColumn"
      />
      <TargetSwitch />
      <SegmentedControl v-if="split" v-model="height" label="Height of the bars" :choices="heights" />
      <label v-if="column !== settings.target" class="check push"
        ><input v-model="features" type="checkbox" :value="column" />Use in Fit</label
      >
    </div>
    <RequestFrame :request="request">
      <template v-if="answer">
        <DistributionChart
          :title="
            split
              ? `${answer.asked.column}, by ${answer.asked.training?.target}`
              : `Distribution of ${answer.asked.column}`
          "
          :asked="answer.asked"
          :distribution="answer.value"
          :shares="split && height === 'shares'"
          :most-lying="20"
        />
        <GroupSummaries
          v-if="answer.value.histogram"
          :distribution="answer.value"
          :dates="dates"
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
  max-width: 200px;
}
</style>

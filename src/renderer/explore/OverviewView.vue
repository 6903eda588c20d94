<script setup lang="ts">
// The first view of the Explore tab: the findings, the target's distribution, and the missing values.
import { computed } from 'vue'
import type { FitSettings } from '#core/settings/settings'
import { type Query, useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import RequestFrame from '../ui/RequestFrame.vue'
import DistributionChart from './DistributionChart.vue'
import FindingsList from './FindingsList.vue'
import MissingValuesChart from './MissingValuesChart.vue'
import { useExplore } from './use-explore'

const props = defineProps<{ settings: FitSettings; findings: Query<'explore.findings'> }>()

const dataset = useDataset()
const explore = useExplore()
const description = useQuery('dataset.describe', () => ({ versionId: dataset.value.versionId }))
const request = useQuery('explore.distribution', () => ({
  ...explore.rows,
  column: props.settings.target
}))
const answer = computed(() => request.answer)
const title = computed(() => {
  if (!answer.value) return ''
  const { asked, value } = answer.value
  const showsClasses = asked.training && !value.histogram
  return showsClasses ? 'Class balance' : `Distribution of ${asked.column}`
})
const hasNoMissingValues = computed(() => description.value?.columns.every(({ missing }) => missing === 0))
</script>

<template>
  <div class="overview scrolls stack grow">
    <section class="card stack findings flex-none gap-4" aria-label="Findings">
      <h3>Findings</h3>
      <RequestFrame :request="findings">
        <FindingsList v-if="findings.value" :findings="findings.value" :settings="settings" />
      </RequestFrame>
    </section>
    <div class="charts flex-none auto-columns" :class="{ 'no-missing': hasNoMissingValues }">
      <RequestFrame class="card" :request="request">
        <DistributionChart
          v-if="answer"
          :title="title"
          :asked="answer.asked"
          :distribution="answer.value"
          :max-horizontal-bars="16"
        />
      </RequestFrame>
      <RequestFrame class="card" :request="description">
        <MissingValuesChart v-if="description.value" :description="description.value" />
      </RequestFrame>
    </div>
  </div>
</template>

<style scoped>
.overview {
  position: relative;
}
.findings {
  min-height: 70px;
}
.charts {
  grid-auto-rows: var(--chart);
  gap: 10px;
  --chart: clamp(380px, 56vh, 460px);
}
.no-missing {
  grid-template: var(--chart) auto / minmax(0, 1fr);
}
</style>

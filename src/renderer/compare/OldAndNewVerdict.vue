<script setup lang="ts">
// A model against an older one that learnt from other data, on the rows that neither has learnt from.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { tuningEffect } from '#core/settings/tuned'
import type { MetricName } from '#core/tasks/metrics'
import { describeOldAndNew } from '#presentation/changes'
import { useQuery } from '../bridge/use-request'
import { useSelection } from '../state/selection'
import NoticeBox from '../ui/NoticeBox.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import DisputedRows from './DisputedRows.vue'
import VerdictText from './VerdictText.vue'

const props = defineProps<{ older: ModelSummary; newer: ModelSummary; metric: MetricName }>()
const selection = useSelection()

const request = useQuery('compare.oldAndNew', () => ({
  modelId: props.newer.id,
  olderId: props.older.id,
  metric: props.metric
}))
const names = computed((): [string, string] => {
  const { older, newer } = props
  return older.datasetId === newer.datasetId
    ? [`Older: ${older.name}`, `Newer: ${newer.name}`]
    : [`${older.dataName}: ${older.name}`, `${newer.dataName}: ${newer.name}`]
})
const cautions = computed(() => {
  const { settings, status } = props.newer
  return [
    request.value &&
      tuningEffect(settings)?.[request.value.testSet] === 'optimistic' &&
      'B: Its tuning may have seen some of these rows, which would give it an unfair advantage.',
    settings.refit && 'B: This judges the fit before its refit on all rows.',
    props.older.status.verdict === 'unfinished' && 'A: Its fit did not finish.',
    status.verdict === 'unfinished' && 'B: Its fit did not finish.'
  ].filter((message) => typeof message === 'string')
})

function show(rows: Int32Array): void {
  selection.set(rows, 'that neither model learnt from')
  selection.showInData()
}
</script>

<template>
  <RequestFrame class="flex-none" :request="request">
    <div v-if="request.value" class="halves auto-columns">
      <VerdictText
        :test="request.value.test"
        :names
        untested="Too few rows are new to both models to test the difference."
      >
        <p>
          {{ describeOldAndNew(request.value) }}
          <button
            v-if="request.value.rowsCurrent && request.value.rows.length > 0"
            class="link"
            @click="show(request.value.rows)"
          >
            Show these rows
          </button>
        </p>
        <NoticeBox v-for="message in cautions" :key="message" class="small" :message="message" />
      </VerdictText>
      <DisputedRows
        v-if="request.value.disputes"
        :disputes="request.value.disputes"
        :target="newer.fittedTarget"
        :current="request.value.rowsCurrent"
      />
    </div>
  </RequestFrame>
</template>

<style scoped>
.halves {
  gap: 14px 28px;
}
</style>

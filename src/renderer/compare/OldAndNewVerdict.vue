<script setup lang="ts">
// Compares a model with an older one that was trained on other data. Only rows that neither model was trained on are
// used.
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
const comparison = computed(() => request.value)
const names = computed((): [string, string] => {
  const { older, newer } = props
  return older.datasetId === newer.datasetId
    ? [`Older: ${older.name}`, `Newer: ${newer.name}`]
    : [`${older.dataName}: ${older.name}`, `${newer.dataName}: ${newer.name}`]
})
/** Warnings about the comparison. The messages call the older model A and the newer model B. */
const cautions = computed(() => {
  const { older, newer } = props
  const messages: string[] = []
  if (comparison.value && tuningEffect(newer.settings)?.[comparison.value.testSet] === 'optimistic')
    messages.push('B: Its tuning may have seen some of these rows, which would give it an unfair advantage.')
  if (older.status.verdict === 'unfinished') messages.push('A: Its fit did not finish.')
  if (newer.status.verdict === 'unfinished') messages.push('B: Its fit did not finish.')
  return messages
})

function showInData(rows: Int32Array): void {
  selection.set(rows, 'that neither model learnt from')
  selection.showInData()
}
</script>

<template>
  <RequestFrame class="flex-none" :request="request">
    <div v-if="comparison" class="halves auto-columns">
      <VerdictText
        :test="comparison.test"
        :names
        untested="Too few rows are new to both models to test the difference."
      >
        <p>
          {{ describeOldAndNew(comparison) }}
          <button
            v-if="comparison.rowsCurrent && comparison.rows.length > 0"
            class="link"
            @click="showInData(comparison.rows)"
          >
            Show these rows
          </button>
        </p>
        <p v-if="newer.settings.refit" class="small muted">
          B is judged as it was before its refit on all rows.
        </p>
        <NoticeBox v-for="message in cautions" :key="message" class="small" :message="message" />
      </VerdictText>
      <DisputedRows
        v-if="comparison.disputes"
        :disputes="comparison.disputes"
        :target="newer.fittedTarget"
        :current="comparison.rowsCurrent"
      />
    </div>
  </RequestFrame>
</template>

<style scoped>
.halves {
  gap: 14px 28px;
}
</style>

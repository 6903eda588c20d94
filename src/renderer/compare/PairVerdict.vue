<script setup lang="ts">
// Which of two like models is better, whether that is real, and where they disagree.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { metricInWords, type MetricName } from '#core/tasks/metrics'
import { testSetNames } from '#presentation/evaluation'
import { letters, verdictOf } from '#presentation/verdict'
import { useQuery } from '../bridge/use-request'
import NoticeBox from '../ui/NoticeBox.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import DisputedRows from './DisputedRows.vue'
import VerdictText from './VerdictText.vue'

const props = defineProps<{
  models: ModelSummary[]
  /** Each model's, on the rows of `source`. */
  scores: Evaluation[]
  source: TestSet
  metric: MetricName
  /** How many saved models were tested on the same rows. */
  comparableCount: number
}>()

/** With more models than this, picking the best of them is a search in its own right. */
const FEW_MODELS = 4

const request = useQuery('compare.pair', () => ({
  modelId: props.models[0].id,
  otherId: props.models[1].id,
  metric: props.metric
}))
const names = computed((): [string, string] => [props.models[0].name, props.models[1].name])
const other = computed(() => (props.source === 'holdout' ? 'crossValidation' : 'holdout'))
const verdict = computed(() => {
  const test = request.value?.[props.source].test
  return test && verdictOf(test, names.value)
})
const otherTest = computed(() => {
  const test = request.value?.[other.value].test
  if (!test) return null
  const { winner, method } = verdictOf(test, names.value)
  const finding = winner === null ? 'shows no clear difference' : `favours ${letters[winner]}`
  return `${testSetNames[other.value]} ${metricInWords(test.metric)} ${winner === verdict.value?.winner ? 'also ' : ''}${finding}. ${method}`
})
const disputes = computed(() => request.value?.[props.source].disputes)

function cautionsOn({ status }: ModelSummary, { goal, estimate, beforeRefit, notes }: Evaluation): string[] {
  return [
    ...(goal === props.metric
      ? []
      : [`Its goal is ${metricInWords(goal)}, and this compares ${metricInWords(props.metric)}.`]),
    ...(estimate === 'optimistic'
      ? ['Its tuning saw these rows, which gives it an unfair advantage here.']
      : []),
    ...(status.verdict === 'unfinished'
      ? ['Its fit did not finish, so this does not show what its settings can do.']
      : []),
    ...(beforeRefit ? ['This judges the fit before its refit on all rows.'] : []),
    ...notes.filter(({ code }) => code !== 'tuned').map(({ message }) => message)
  ]
}

const cautions = computed(() => {
  const own = props.models.map((model, place) => cautionsOn(model, props.scores[place]))
  const whose = (message: string): string =>
    letters.filter((_, place) => own[place].includes(message)).join(' and ')
  const luck = `${props.comparableCount} saved models were tested on these rows. The best of many owes part of its lead to luck.`
  return [
    ...Array.from(new Set(own.flat()), (message) => `${whose(message)}: ${message}`),
    ...(props.comparableCount > FEW_MODELS ? [luck] : [])
  ]
})
</script>

<template>
  <RequestFrame class="flex-none" :request="request">
    <div v-if="request.value" class="halves auto-columns">
      <VerdictText
        :test="request.value[source].test"
        :names
        untested="There are too few rows or folds in common to test the difference."
      >
        <p v-if="otherTest" class="small muted">{{ otherTest }}</p>
        <NoticeBox v-for="message in cautions" :key="message" class="small" :message="message" />
      </VerdictText>
      <DisputedRows
        v-if="disputes"
        :disputes="disputes"
        :target="models[0].fittedTarget"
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

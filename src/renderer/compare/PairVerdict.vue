<script setup lang="ts">
// Shows which of two comparable models is better, whether the difference is significant, and where they disagree.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { metricInWords, type MetricName } from '#core/tasks/metrics'
import { testSetNames } from '#presentation/evaluation'
import { modelLetters, describeVerdict } from '#presentation/verdict'
import { useQuery } from '../bridge/use-request'
import NoticeBox from '../ui/NoticeBox.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import DisputedRows from './DisputedRows.vue'
import VerdictText from './VerdictText.vue'

const props = defineProps<{
  models: ModelSummary[]
  /** Each model's evaluation on the rows of `source`. */
  evaluations: Evaluation[]
  source: TestSet
  metric: MetricName
  /** How many saved models were tested on the same rows. */
  comparableCount: number
}>()

/** With more comparable models than this, a warning says that the best one may be best by chance. */
const MAX_MODELS_WITHOUT_WARNING = 4

const request = useQuery('compare.pair', () => ({
  modelId: props.models[0].id,
  otherId: props.models[1].id,
  metric: props.metric
}))
const names = computed((): [string, string] => [props.models[0].name, props.models[1].name])
const otherSource = computed(() => (props.source === 'holdout' ? 'crossValidation' : 'holdout'))
const verdict = computed(() => {
  const test = request.value?.[props.source].test
  return test && describeVerdict(test, names.value)
})
/** The result of the same comparison on the other test set. */
const otherTestSetResult = computed(() => {
  const test = request.value?.[otherSource.value].test
  if (!test) return null
  const { winner, method } = describeVerdict(test, names.value)
  const subject = `${testSetNames[otherSource.value]} ${metricInWords(test.metric)}`
  const also = winner === verdict.value?.winner ? 'also ' : ''
  const finding = winner === null ? 'shows no clear difference' : `favours ${modelLetters[winner]}`
  return `${subject} ${also}${finding}. ${method}`
})
const disputes = computed(() => request.value?.[props.source].disputes)
const isAnyRefitted = computed(() => props.evaluations.some(({ beforeRefit }) => beforeRefit))

function cautionsAbout(model: ModelSummary, evaluation: Evaluation): string[] {
  const { goal, estimate, notes } = evaluation
  const messages: string[] = []
  if (goal !== props.metric)
    messages.push(`Its goal is ${metricInWords(goal)}, and this compares ${metricInWords(props.metric)}.`)
  if (estimate === 'optimistic')
    messages.push('Its tuning saw these rows, which gives it an unfair advantage here.')
  if (model.status.verdict === 'unfinished')
    messages.push('Its fit did not finish, so this does not show what its settings can do.')
  for (const { code, message } of notes) {
    if (code !== 'tuned') messages.push(message)
  }
  return messages
}

/** Warnings about the comparison. A warning that applies to both models is shown once, prefixed with "A and B". */
const cautions = computed(() => {
  const byModel = props.models.map((model, index) => cautionsAbout(model, props.evaluations[index]))
  const messages = Array.from(new Set(byModel.flat()), (message) => {
    const affected = modelLetters.filter((_, index) => byModel[index].includes(message))
    return `${affected.join(' and ')}: ${message}`
  })
  if (props.comparableCount > MAX_MODELS_WITHOUT_WARNING) {
    messages.push(
      `${props.comparableCount} saved models were tested on these rows. The best of many owes part of its lead to luck.`
    )
  }
  return messages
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
        <p v-if="otherTestSetResult" class="small muted">{{ otherTestSetResult }}</p>
        <p v-if="isAnyRefitted" class="small muted">
          A model that was refitted on all rows is judged as it was before.
        </p>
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

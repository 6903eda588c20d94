<script setup lang="ts">
// Which of two like models is better, whether that is real, and where they disagree.
import { computed } from 'vue'
import type { Scores, ScoreSource } from '#core/evaluate/scores'
import { verdictOf } from '#contract/compare'
import type { ModelSummary } from '#contract/models'
import { sourceNames } from '#contract/scores'
import { quotedList } from '#contract/wording'
import { useQuery } from '../bridge/use-request'
import NoticeBox from '../ui/NoticeBox.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import DisputedRows from './DisputedRows.vue'

const props = defineProps<{
  models: ModelSummary[]
  /** Each model's, on the rows of `source`. */
  scores: Scores[]
  source: ScoreSource
  /** How many saved models were tested on the same rows. */
  rivals: number
}>()

/** With more rivals than this, picking the best of them is a search in its own right. */
const FEW_RIVALS = 4

const request = useQuery('compare.pair', () => ({ modelId: props.models[0].id, otherId: props.models[1].id }))
const names = computed((): [string, string] => [props.models[0].name, props.models[1].name])
const other = computed(() => (props.source === 'holdout' ? 'crossValidation' : 'holdout'))
const verdictOn = (source: ScoreSource): ReturnType<typeof verdictOf> | null => {
  const test = request.value?.[source].test
  return test ? verdictOf(test, names.value) : null
}
const verdict = computed(() => verdictOn(props.source))
const secondOpinion = computed(() => {
  const second = verdictOn(other.value)
  if (!second) return null
  const finding =
    second.winner === null ? 'show no clear difference' : `favour “${names.value[second.winner]}”`
  return `The ${sourceNames[other.value].toLowerCase()} scores ${second.winner === verdict.value?.winner ? 'also ' : ''}${finding}. ${second.method}`
})
const disputes = computed(() => request.value?.[props.source].disputes)

const cautions = computed(() => {
  const about = (
    applies: (model: ModelSummary, scores: Scores) => boolean,
    words: (names: string) => string
  ): string[] => {
    const found = props.models.filter((model, place) => applies(model, props.scores[place]))
    return found.length > 0 ? [words(quotedList(found.map(({ name }) => name)))] : []
  }
  return [
    ...about(
      (_, { estimate }) => estimate === 'optimistic',
      (names) => `Tuning saw these rows, which gives ${names} an unfair advantage here.`
    ),
    ...about(
      ({ status }, { folds }) =>
        status.verdict === 'unfinished' || !!folds?.some(({ converged }) => !converged),
      (names) => `The fit of ${names} did not finish, so this does not show what those settings can do.`
    ),
    ...about(
      (_, { beforeRefit }) => beforeRefit,
      (names) => `For ${names} this judges the fit before the refit on all rows.`
    ),
    ...(props.rivals > FEW_RIVALS
      ? [
          `${props.rivals} saved models were tested on these rows. The best of many owes part of its lead to luck.`
        ]
      : [])
  ]
})
</script>

<template>
  <RequestFrame class="pair" :request="request">
    <div v-if="request.value" class="halves">
      <section class="stack verdict" aria-label="Verdict">
        <template v-if="verdict">
          <h2>{{ verdict.headline }}</h2>
          <p>{{ verdict.evidence }}</p>
          <p class="small muted">{{ verdict.method }}</p>
        </template>
        <h2 v-else>There are too few rows or folds in common to test the difference.</h2>
        <p v-if="secondOpinion" class="small muted">{{ secondOpinion }}</p>
        <NoticeBox v-for="message in cautions" :key="message" class="small" :message="message" />
      </section>
      <DisputedRows
        v-if="disputes"
        :disputes="disputes"
        :names="names"
        :target="models[0].outcome.name"
        :current="request.value.rowsCurrent"
      />
    </div>
  </RequestFrame>
</template>

<style scoped>
.frame.pair {
  flex: none;
}
.halves {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(380px, 1fr));
  gap: 14px 28px;
}
.verdict {
  gap: 6px;
  overflow-wrap: anywhere;
}
</style>

<script setup lang="ts">
// The ticked models against each other, where they are alike.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { olderAndNewer } from '#core/evaluate/comparability'
import { type Evaluation, type TestSet, testSets } from '#core/evaluate/evaluation'
import { leadIn, type MetricName } from '#core/tasks/metrics'
import { findsOutliers } from '#core/tasks/by-task'
import { describeDifferences } from '#presentation/comparison'
import { describeRows, testSetNames } from '#presentation/evaluation'
import CurveCharts from '../model-parts/CurveCharts.vue'
import { useChoice } from '../ui/choice'
import SegmentedControl from '../ui/SegmentedControl.vue'
import EvaluateAgain from './EvaluateAgain.vue'
import FoldChart from './FoldChart.vue'
import { metricOf } from './model-columns'
import PairVerdict from './PairVerdict.vue'
import SideBySide from './SideBySide.vue'
import OldAndNewVerdict from './OldAndNewVerdict.vue'
import TickedYardsticks from './TickedYardsticks.vue'
import type { ScoresById } from './use-comparison'

const props = defineProps<{
  models: ModelSummary[]
  scores: ScoresById
  metric: MetricName
  comparableCount: number
}>()
defineEmits<{ tick: [modelIds: number[]] }>()

const obstacle = computed(() => {
  const unlike = describeDifferences(props.models)
  if (unlike) return `These models have ${unlike}, so their scores cannot be ranked against each other.`
  const { holdout, folds } = props.models[0].settings
  return holdout + folds > 0 ? null : 'No rows were set aside to test on, so there are no scores to compare.'
})
const oldAndNew = computed(() => olderAndNewer(props.models))
const scored = computed(() =>
  props.models.every(({ id }) => props.scores.get(id)?.crossValidation !== undefined)
)

/** Null unless every model has that score. */
function scoresOn(source: TestSet): Evaluation[] | null {
  const all = props.models.flatMap(({ id }) => props.scores.get(id)?.[source] ?? [])
  return all.length === props.models.length ? all : null
}

const source = useChoice<TestSet>((chosen) => [chosen ?? 'holdout', ...testSets].find(scoresOn) ?? 'holdout')
const sources = computed(() =>
  testSets.map((value) => ({ value, label: testSetNames[value], disabled: !scoresOn(value) }))
)
const shown = computed(() => scoresOn(source.value))
/** The ticked model that leads on these rows. */
const best = computed(() => {
  if (obstacle.value || !shown.value) return null
  const metric = metricOf(props.models[0], props.metric)
  const values = shown.value.map((scores) => leadIn(metric, scores[metric] ?? NaN, 0) || 0)
  return props.models[values.indexOf(Math.max(...values))]
})
const byFold = computed(() => scoresOn('crossValidation'))
const key = computed(() => props.models.map(({ id }) => id).join())
</script>

<template>
  <section class="card stack flex-none gap-14" aria-label="Comparison">
    <p v-if="models.some(({ fittedTarget }) => findsOutliers(fittedTarget))" class="muted">
      A search for unusual rows has no target, so there is no verdict. With a column of known cases, the table
      says how many each finds.
    </p>
    <template v-else-if="obstacle">
      <OldAndNewVerdict
        v-if="oldAndNew"
        :key="key"
        :older="oldAndNew[0]"
        :newer="oldAndNew[1]"
        :metric="metricOf(oldAndNew[1], metric)"
      />
      <EvaluateAgain :models="models" :reason="oldAndNew ? null : obstacle" @tick="$emit('tick', $event)" />
    </template>
    <p v-else-if="!scored" class="muted">The comparison appears once these models are scored.</p>
    <p v-else-if="!shown" class="muted">These models have no score in common to compare.</p>
    <template v-else>
      <div class="row wrap">
        <SegmentedControl v-model="source" label="Rows to compare on" :choices="sources" />
        <span class="small muted"
          >{{ describeRows(shown[0])
          }}{{ models.length === 2 ? '' : '. Tick exactly two models for a verdict.' }}</span
        >
      </div>
      <PairVerdict
        v-if="models.length === 2"
        :key="key"
        :models="models"
        :scores="shown"
        :source="source"
        :metric="metricOf(models[0], metric)"
        :comparable-count="comparableCount"
      />
      <CurveCharts :key="`curves ${key}`" :models="models" :source="source" :scores="shown[0]">
        <FoldChart v-if="byFold" :models="models" :scores="byFold" :metric="metricOf(models[0], metric)" />
      </CurveCharts>
    </template>
  </section>
  <TickedYardsticks v-if="best" :model="best" :scores="scores.get(best.id) ?? {}" />
  <SideBySide v-if="models.length > 1 && !describeDifferences(models)" :models="models" />
</template>

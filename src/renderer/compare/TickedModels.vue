<script setup lang="ts">
// Compares the ticked models with each other, or explains why they cannot be compared.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { olderAndNewer } from '#core/evaluate/comparability'
import { type Evaluation, type TestSet, testSets } from '#core/evaluate/evaluation'
import { improvementIn, type MetricName } from '#core/tasks/metrics'
import { needsTarget } from '#core/tasks/by-task'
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
import type { EvaluationsById } from './use-comparison'

const props = defineProps<{
  models: ModelSummary[]
  evaluations: EvaluationsById
  metric: MetricName
  comparableCount: number
}>()
defineEmits<{ tick: [modelIds: number[]] }>()

const allHaveTarget = computed(() => props.models.every(({ fittedTarget }) => needsTarget(fittedTarget)))
const differences = computed(() => describeDifferences(props.models))
/** Why the models cannot be compared as they are, or null if they can. */
const incomparableReason = computed(() => {
  if (differences.value)
    return `These models have ${differences.value}, so their scores cannot be ranked against each other.`
  const { holdout, folds } = props.models[0].settings
  return holdout + folds > 0 ? null : 'No rows were set aside to test on, so there are no scores to compare.'
})
const oldAndNew = computed(() => olderAndNewer(props.models))
/** Cross-validation is the last result to arrive for each model. */
const allAreEvaluated = computed(() =>
  props.models.every(({ id }) => props.evaluations.get(id)?.crossValidation !== undefined)
)
const sharedMetric = computed(() => metricOf(props.models[0], props.metric))

/** Each model's evaluation on one test set, or null unless every model has one. */
function evaluationsOn(source: TestSet): Evaluation[] | null {
  const found = props.models.flatMap(({ id }) => props.evaluations.get(id)?.[source] ?? [])
  return found.length === props.models.length ? found : null
}

/** The test set to compare on: the user's choice if every model has it, otherwise the first one that they all have. */
const source = useChoice<TestSet>((chosen) => {
  const byPreference: TestSet[] = [chosen ?? 'holdout', ...testSets]
  return byPreference.find((testSet) => evaluationsOn(testSet) !== null) ?? 'holdout'
})
const sourceChoices = computed(() =>
  testSets.map((value) => ({ value, label: testSetNames[value], disabled: !evaluationsOn(value) }))
)
const compared = computed(() => evaluationsOn(source.value))
const crossValidations = computed(() => evaluationsOn('crossValidation'))
const isPair = computed(() => props.models.length === 2)

const rowsCaption = computed(() => {
  if (!compared.value) return ''
  const rows = describeRows(compared.value[0])
  return isPair.value ? rows : `${rows}. Tick exactly two models for a verdict.`
})

/** The ticked model that does best on these rows. */
const bestModel = computed(() => {
  if (incomparableReason.value || !compared.value) return null
  const metric = sharedMetric.value
  // The improvement over 0 is higher for the better model, whether high or low values of the metric are better.
  const improvements = compared.value.map(
    (evaluation) => improvementIn(metric, evaluation[metric] ?? NaN, 0) || 0
  )
  return props.models[improvements.indexOf(Math.max(...improvements))]
})
const modelsKey = computed(() => props.models.map(({ id }) => id).join())
</script>

<template>
  <section class="card stack flex-none gap-14" aria-label="Comparison">
    <p v-if="!allHaveTarget" class="muted">
      A search for unusual rows has no target, so there is no verdict. With a column of known cases, the table
      says how many each finds.
    </p>
    <template v-else-if="incomparableReason">
      <OldAndNewVerdict
        v-if="oldAndNew"
        :key="modelsKey"
        :older="oldAndNew[0]"
        :newer="oldAndNew[1]"
        :metric="metricOf(oldAndNew[1], metric)"
      />
      <EvaluateAgain
        :models="models"
        :reason="oldAndNew ? null : incomparableReason"
        @tick="$emit('tick', $event)"
      />
    </template>
    <p v-else-if="!allAreEvaluated" class="muted">The comparison appears once these models are scored.</p>
    <p v-else-if="!compared" class="muted">These models have no score in common to compare.</p>
    <template v-else>
      <div class="row wrap">
        <SegmentedControl v-model="source" label="Rows to compare on" :choices="sourceChoices" />
        <span class="small muted">{{ rowsCaption }}</span>
      </div>
      <PairVerdict
        v-if="isPair"
        :key="modelsKey"
        :models="models"
        :evaluations="compared"
        :source="source"
        :metric="sharedMetric"
        :comparable-count="comparableCount"
      />
      <CurveCharts :key="`curves ${modelsKey}`" :models="models" :source="source" :scores="compared[0]">
        <FoldChart
          v-if="crossValidations"
          :models="models"
          :evaluations="crossValidations"
          :metric="sharedMetric"
        />
      </CurveCharts>
    </template>
  </section>
  <TickedYardsticks v-if="bestModel" :model="bestModel" :evaluations="evaluations.get(bestModel.id) ?? {}" />
  <SideBySide v-if="models.length > 1 && !differences" :models="models" />
</template>

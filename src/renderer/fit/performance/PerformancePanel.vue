<script setup lang="ts">
// The Fit tab's Performance panel: the metrics of both test sets, and the details and charts of one of them.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type TestSet, testSets } from '#core/evaluate/evaluation'
import { goalOf } from '#core/settings/goal'
import { formatCount } from '#core/phrases'
import { describeRows, testSetNames } from '#presentation/evaluation'
import { describeVectors, vectorName } from '#presentation/model'
import { call } from '../../bridge/client'
import { awaitsFolds } from '../../state/folds'
import { useSelection } from '../../state/selection'
import { useChoice } from '../../ui/choice'
import FailureNotice from '../../ui/FailureNotice.vue'
import NoticeBox from '../../ui/NoticeBox.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import StatTile from '../../ui/StatTile.vue'
import DeferredFolds from '../../model-parts/DeferredFolds.vue'
import { useFit } from '../../model-state/use-fit'
import ClassTable from './ClassTable.vue'
import CommonMistakes from './CommonMistakes.vue'
import ConfusionMatrix from './ConfusionMatrix.vue'
import CurveCharts from '../../model-parts/CurveCharts.vue'
import LearningCurve from './LearningCurve.vue'
import MetricTable from './MetricTable.vue'
import RefitControl from './RefitControl.vue'
import ScoreTile from './ScoreTile.vue'
import SegmentScores from './SegmentScores.vue'
import { useScores } from './use-scores'
import YardstickTable from '../../model-parts/YardstickTable.vue'

/** The most classes for which the confusion matrix fits beside the tiles, and the most for which it is shown at all. */
const MAX_CLASSES_BESIDE_TILES = 4
const MAX_CLASSES_IN_MATRIX = 50
/** The number of common mistakes to list. It is larger when there is no confusion matrix. */
const LISTED_MISTAKES = { withMatrix: 4, withoutMatrix: 20 }

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const selection = useSelection()
const { settledModel, requests, displayed, yardsticks } = useScores()

function isEnabled(testSet: TestSet): boolean {
  const { holdout, folds } = props.model.settings
  return testSet === 'holdout' ? holdout > 0 : folds > 0
}

const isUnanswered = (testSet: TestSet): boolean => !requests[testSet].answer

/** True if the test set's evaluation is displayed or is being computed. */
function isAvailable(testSet: TestSet): boolean {
  if (!isEnabled(testSet)) return false
  const { answer, failure, cancelled } = requests[testSet]
  return displayed[testSet] !== null || (!answer && !failure && !cancelled)
}

/** The test set whose details are displayed. */
const source = useChoice<TestSet>((chosen) => {
  const preferred = chosen ?? 'holdout'
  return [preferred, ...testSets].find(isAvailable) ?? preferred
})
const sourceChoices = computed(() =>
  testSets.map((value) => ({
    value,
    label: testSetNames[value],
    disabled: !isEnabled(value) || !displayed[value]
  }))
)
const details = computed(() => (isEnabled(source.value) ? displayed[source.value] : null))
const classes = computed(() => details.value?.scores.classes.map(({ name }) => name) ?? [])
/** The charts wait until the model's own evaluation on these rows has arrived. */
const chartedModel = computed(() => (isUnanswered(source.value) ? null : settledModel.value))

async function openRows(actual: number, predicted: number): Promise<void> {
  if (!details.value) return
  const origin = `${classes.value[actual]}, predicted ${classes.value[predicted]}`
  const rows = await call('scores.rows', { modelId: props.model.id, source: source.value, actual, predicted })
  selection.set(rows, origin)
  selection.showInData()
}
</script>

<template>
  <div class="performance stack">
    <div class="headline row wrap top">
      <div class="tiles gap-6 row wrap top">
        <ScoreTile
          v-for="name in testSets"
          :key="name"
          :source="name"
          :goal="goalOf(model.settings, model.fittedTarget)"
          :enabled="isEnabled(name)"
          :scores="displayed[name]?.scores ?? null"
          :request="requests[name]"
          :waiting="isUnanswered(name)"
          :detailed="name === source"
          @details="source = name"
        />
        <StatTile :label="vectorName(model.status).heading" :value="formatCount(model.supportVectors)">
          <div>of {{ formatCount(model.trainingRows) }} training rows</div>
          <div>{{ describeVectors(model) }}</div>
        </StatTile>
      </div>
      <template v-if="details && classes.length > 0">
        <ConfusionMatrix
          v-if="classes.length <= MAX_CLASSES_BESIDE_TILES"
          :class="{ stale: details.isStandIn }"
          :inert="details.isStandIn"
          :scores="details.scores"
          @open="openRows"
        />
        <CommonMistakes
          v-else
          :class="{ stale: details.isStandIn }"
          :inert="details.isStandIn"
          :scores="details.scores"
          :limit="
            classes.length > MAX_CLASSES_IN_MATRIX
              ? LISTED_MISTAKES.withoutMatrix
              : LISTED_MISTAKES.withMatrix
          "
          @open="openRows"
        />
      </template>
    </div>

    <template v-for="(request, name) in requests" :key="name">
      <DeferredFolds
        v-if="awaitsFolds(request)"
        class="small"
        :models="[model]"
        :message="request.failure?.message"
      />
      <FailureNotice
        v-else
        class="small"
        :failure="request.failure"
        :on-retry="request.failure?.remedies ? undefined : request.retry"
        @remedy="fit.apply"
      />
    </template>
    <NoticeBox
      v-for="note in details?.scores.notes"
      :key="note.code"
      class="small"
      :class="{ stale: isUnanswered(source) }"
      :inert="isUnanswered(source)"
      :message="note.message"
      :remedies="note.remedies"
      @remedy="fit.apply"
    />
    <RefitControl v-if="model.settings.refit" :model="model" />
    <NoticeBox
      v-if="!isEnabled('holdout') && !isEnabled('crossValidation')"
      class="small"
      message="No rows were set aside, so nothing says how this model does on new rows."
      :remedies="[{ label: 'Hold out 20% and use 5 folds', change: { holdout: 0.2, folds: 5 } }]"
      @remedy="fit.apply"
    />

    <YardstickTable
      v-if="details"
      :model
      class="section"
      :request="yardsticks"
      :scores="{ holdout: requests.holdout.value, crossValidation: requests.crossValidation.value }"
    />
    <template v-if="details">
      <div class="row wrap section">
        <SegmentedControl v-model="source" label="Rows that the details are from" :choices="sourceChoices" />
        <span class="small muted">{{ describeRows(details.scores) }}</span>
      </div>
      <div class="tables row wrap top" :class="{ stale: details.isStandIn }" :inert="details.isStandIn">
        <ConfusionMatrix
          v-if="classes.length > MAX_CLASSES_BESIDE_TILES && classes.length <= MAX_CLASSES_IN_MATRIX"
          class="whole"
          :scores="details.scores"
          @open="openRows"
        />
        <ClassTable v-if="classes.length > 0" :scores="details.scores" />
        <MetricTable :scores="details.scores" />
      </div>
      <CurveCharts :models="chartedModel && [chartedModel]" :source="source" :scores="details.scores" />
      <SegmentScores class="section" :model="chartedModel" :source="source" :scores="details.scores" />
    </template>
    <LearningCurve class="section" :model="settledModel" />
    <RefitControl v-if="!model.settings.refit" class="section" :model="model" />
  </div>
</template>

<style scoped>
.headline {
  gap: 10px 16px;
}
.tiles {
  flex: 1 1 336px;
}
.tiles > * {
  flex: 1 1 165px;
  max-width: 230px;
}
.tiles > :last-child {
  max-width: none;
}
.tables {
  gap: 14px 32px;
}
.whole {
  flex-basis: 100%;
}
.section {
  margin-top: 4px;
  padding-top: 14px;
  border-top: 1px solid var(--line);
}
</style>

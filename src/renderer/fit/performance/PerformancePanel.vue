<script setup lang="ts">
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type TestSet, testSets } from '#core/evaluate/evaluation'
import { goalOf } from '#core/settings/goal'
import { formatCount } from '#core/phrases'
import { isRegression } from '#core/tasks/by-task'
import { describeRows, flatters, testSetNames } from '#presentation/evaluation'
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
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import ClassTable from './ClassTable.vue'
import CommonMistakes from './CommonMistakes.vue'
import ConfusionMatrix from './ConfusionMatrix.vue'
import CurveCharts from '../../model-parts/CurveCharts.vue'
import LearningCurve from './LearningCurve.vue'
import MetricTable from './MetricTable.vue'
import IntervalControl from './IntervalControl.vue'
import RefitControl from './RefitControl.vue'
import ScoreTile from './ScoreTile.vue'
import SegmentScores from './SegmentScores.vue'
import ThresholdControl from './ThresholdControl.vue'
import { useScores } from './use-scores'
import YardstickTable from '../../model-parts/YardstickTable.vue'

/** A matrix of more classes does not fit beside the tiles; one of more than the second cannot be read at all. */
const MOST_CLASSES_BESIDE = 4
const MOST_CLASSES_IN_MATRIX = 50

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const selection = useSelection()
const { settled, validated, requests, shown, leading, yardsticks } = useScores()

const isOn = (source: TestSet): boolean =>
  (source === 'holdout' ? props.model.settings.holdout : props.model.settings.folds) > 0
const waiting = (name: TestSet): boolean => !requests[name].answer
const isAwaited = (name: TestSet): boolean =>
  waiting(name) && !requests[name].failure && !requests[name].cancelled
const source = useChoice<TestSet>((chosen) => {
  const wanted = chosen ?? 'holdout'
  return [wanted, ...testSets].find((name) => isOn(name) && (shown[name] || isAwaited(name))) ?? wanted
})
const sources = computed(() =>
  testSets.map((value) => ({ value, label: testSetNames[value], disabled: !isOn(value) || !shown[value] }))
)
const details = computed(() => (isOn(source.value) ? shown[source.value] : null))
const classes = computed(() => details.value?.scores.classes.map(({ name }) => name) ?? [])
const charted = computed(() => (waiting(source.value) ? null : settled.value))
const twoClasses = computed(() => classNames(props.model).length === 2)

async function openRows(actual: number, predicted: number): Promise<void> {
  if (!details.value) return
  const origin = `${classes.value[actual]}, predicted ${classes.value[predicted]}`
  selection.set(
    await call('scores.rows', { modelId: props.model.id, source: source.value, actual, predicted }),
    origin
  )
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
          :on="isOn(name)"
          :scores="shown[name]?.scores ?? null"
          :request="requests[name]"
          :waiting="waiting(name)"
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
          v-if="classes.length <= MOST_CLASSES_BESIDE"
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
          :most="classes.length > MOST_CLASSES_IN_MATRIX ? 20 : 4"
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
      v-for="note in details?.scores.notes.filter((own) => !flatters(own) || source !== leading)"
      :key="note.code"
      class="small"
      :class="{ stale: waiting(source) }"
      :inert="waiting(source)"
      :message="note.message"
      :remedies="note.remedies"
      @remedy="fit.apply"
    />
    <RefitControl v-if="model.settings.refit" :model="model" />
    <NoticeBox
      v-if="!isOn('holdout') && !isOn('crossValidation')"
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
        <SegmentedControl v-model="source" label="Rows that the details are from" :choices="sources" />
        <span class="small muted">{{ describeRows(details.scores) }}</span>
      </div>
      <div class="tables row wrap top" :class="{ stale: details.isStandIn }" :inert="details.isStandIn">
        <ConfusionMatrix
          v-if="classes.length > MOST_CLASSES_BESIDE && classes.length <= MOST_CLASSES_IN_MATRIX"
          class="whole"
          :scores="details.scores"
          @open="openRows"
        />
        <ClassTable v-if="classes.length > 0" :scores="details.scores" />
        <MetricTable :scores="details.scores" />
      </div>
      <CurveCharts :models="charted && [charted]" :source="source" :scores="details.scores" />
      <SegmentScores class="section" :model="charted" :source="source" :scores="details.scores" />
    </template>
    <ThresholdControl v-if="twoClasses" class="section" :model="model" :ready="!!validated" />
    <IntervalControl
      v-if="isRegression(model.fittedTarget)"
      class="section"
      :model="model"
      :scores="testSets.map((name) => requests[name].value)"
    />
    <LearningCurve class="section" :model="settled" />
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

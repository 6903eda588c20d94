<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { comparisonKey } from '#core/evaluate/comparability'
import { counted, quotedList } from '#core/phrases'
import { goalOf } from '#core/settings/goal'
import { type MetricName, metricNames, metrics, metricsFor } from '#core/tasks/metrics'
import DeferredFolds from '../model-parts/DeferredFolds.vue'
import { exportFile } from '../state/actions'
import { useDataset } from '../state/dataset'
import { foldsDone } from '../state/folds'
import { useLibrary } from '../state/library'
import { useChoice } from '../ui/choice'
import EmptyState from '../ui/EmptyState.vue'
import FailureNotice from '../ui/FailureNotice.vue'
import NoticeBox from '../ui/NoticeBox.vue'
import ProgressLine from '../ui/ProgressLine.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectField from '../ui/SelectField.vue'
import FromElsewhere from './FromElsewhere.vue'
import ModelTable from './ModelTable.vue'
import TickedModels from './TickedModels.vue'
import { useComparison } from './use-comparison'

const library = useLibrary()
const dataset = useDataset()
const { list, models, scoring, scores, deferred, tickedIds, ticked } = useComparison()
const table = useTemplateRef('table')

const measures = computed(() => {
  const all = models.value ?? []
  const names = [...new Set(all.map(({ fittedTarget }) => fittedTarget.task))].flatMap(metricsFor)
  return names
    .filter((name) => name !== 'logLoss' || all.some((model) => model.hasProbabilities))
    .map((value) => ({ value, label: metrics[value].label }))
})
/** Until the user chooses, the goal of the newest ticked model. */
const metric = useChoice<MetricName>((chosen) => {
  const newest = ticked.value.at(-1) ?? models.value?.at(-1)
  if (chosen && measures.value.some(({ value }) => value === chosen)) return chosen
  return newest ? goalOf(newest.settings, newest.fittedTarget) : metricNames[0]
})
const comparableCount = computed(
  () =>
    models.value?.filter(
      (model) => ticked.value[0] && comparisonKey(model) === comparisonKey(ticked.value[0])
    ).length ?? 0
)

function exportTable(): void {
  const { name } = dataset.value
  void exportFile(`the models of “${name}”`, 'compare.export', {
    modelIds: table.value?.order ?? [],
    name: `${name} models`
  })
}
</script>

<template>
  <div class="compare tab-body scrolls stack grow">
    <template v-if="models?.length">
      <section class="card stack flex-none" aria-label="Models">
        <div class="row wrap">
          <h2>{{ counted(models.length, 'saved model') }}</h2>
          <ProgressLine v-if="scoring.slow" :request="scoring" />
          <span v-else class="small muted">{{
            models.length > 1
              ? 'Tick those to compare. Settings that differ are highlighted.'
              : 'Save another in Fit to compare the two.'
          }}</span>
          <span class="push" />
          <SelectField v-if="measures.length > 0" v-model="metric" label="Score" inline :choices="measures" />
          <button class="button" @click="exportTable">Export CSV</button>
        </div>
        <FailureNotice
          v-for="({ failure, retry }, index) in [list, scoring]"
          :key="index"
          :failure="failure"
          @retry="retry"
        />
        <NoticeBox
          v-if="scoring.cancelled"
          tone="info"
          message="Scoring was cancelled, so some scores are missing."
        >
          <button class="button small" @click="scoring.retry()">Start again</button>
        </NoticeBox>
        <DeferredFolds
          v-if="deferred.length > 0"
          :models="deferred"
          :message="`Cross-validation of ${quotedList(
            deferred.map(({ name }) => name),
            3
          )} is slow or was cancelled, so it waits for you.`"
        />
        <ModelTable
          ref="table"
          v-model:ticked="tickedIds"
          :models="models"
          :scores="scores"
          :metric="metric"
        />
      </section>
      <FromElsewhere v-if="ticked.length === 1" :model="ticked[0]" :metric />
      <TickedModels
        v-if="ticked.length > 0"
        :key="foldsDone"
        :models="ticked"
        :scores="scores"
        :metric="metric"
        :comparable-count="comparableCount"
        @tick="tickedIds = $event"
      />
    </template>
    <EmptyState
      v-else-if="models"
      class="card"
      title="No saved models yet"
      detail="Fit a model and press Save model. With two or more, this tab says which is better, and whether the difference is real."
    >
      <button class="button primary" @click="library.tab = 'fit'">Go to Fit</button>
    </EmptyState>
    <RequestFrame v-else :request="list" />
  </div>
</template>

<style scoped>
.compare {
  scrollbar-gutter: stable;
}
</style>

<script setup lang="ts">
// The Compare tab: the table of saved models, and a comparison of the ticked ones.
import { computed, useTemplateRef } from 'vue'
import { comparisonKey } from '#core/evaluate/comparability'
import { counted, quotedList } from '#core/phrases'
import { goalOf } from '#core/settings/goal'
import { type MetricName, metricNames, metrics, metricsFor } from '#core/tasks/metrics'
import DeferredFolds from '../model-parts/DeferredFolds.vue'
import { exportFile } from '../state/actions'
import { useDataset } from '../state/dataset'
import { crossValidationsDone } from '../state/folds'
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
const { list, models, scoring, evaluations, deferred, tickedIds, ticked } = useComparison()
const table = useTemplateRef('table')

/** The maximum number of model names in a message. */
const MAX_NAMED_MODELS = 3

const metricChoices = computed(() => {
  const saved = models.value ?? []
  const tasks = new Set(saved.map(({ fittedTarget }) => fittedTarget.task))
  const anyHasProbabilities = saved.some((model) => model.hasProbabilities)
  return [...tasks]
    .flatMap(metricsFor)
    .filter((name) => name !== 'logLoss' || anyHasProbabilities)
    .map((value) => ({ value, label: metrics[value].label }))
})
/** Until the user chooses a metric, it is the goal of the newest ticked model. */
const metric = useChoice<MetricName>((chosen) => {
  if (chosen && metricChoices.value.some(({ value }) => value === chosen)) return chosen
  const newest = ticked.value.at(-1) ?? models.value?.at(-1)
  return newest ? goalOf(newest.settings, newest.fittedTarget) : metricNames[0]
})
/** How many saved models were tested on the same rows as the first ticked one. */
const comparableCount = computed(() => {
  const first = ticked.value.at(0)
  if (!first || !models.value) return 0
  const key = comparisonKey(first)
  return models.value.filter((model) => comparisonKey(model) === key).length
})
const deferredMessage = computed(() => {
  const names = deferred.value.map(({ name }) => name)
  return `Cross-validation of ${quotedList(names, MAX_NAMED_MODELS)} is slow or was cancelled, so it waits for you.`
})

function exportTable(): void {
  const { name } = dataset.value
  void exportFile(`the models of “${name}”`, 'compare.export', {
    modelIds: table.value?.sortedIds ?? [],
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
          <span v-else-if="models.length > 1" class="small muted"
            >Tick the models to compare. Settings that differ are highlighted.</span
          >
          <span v-else class="small muted">Save another in Fit to compare the two.</span>
          <span class="push" />
          <SelectField
            v-if="metricChoices.length > 0"
            v-model="metric"
            label="Score"
            inline
            :choices="metricChoices"
          />
          <button class="button" @click="exportTable">Export CSV</button>
        </div>
        <FailureNotice :failure="list.failure" @retry="list.retry" />
        <FailureNotice :failure="scoring.failure" @retry="scoring.retry" />
        <NoticeBox
          v-if="scoring.cancelled"
          tone="info"
          message="Scoring was cancelled, so some scores are missing."
        >
          <button class="button small" @click="scoring.retry()">Start again</button>
        </NoticeBox>
        <DeferredFolds v-if="deferred.length > 0" :models="deferred" :message="deferredMessage" />
        <ModelTable
          ref="table"
          v-model:ticked="tickedIds"
          :models="models"
          :evaluations="evaluations"
          :metric="metric"
        />
      </section>
      <FromElsewhere v-if="ticked.length === 1" :model="ticked[0]" :metric />
      <TickedModels
        v-if="ticked.length > 0"
        :key="crossValidationsDone"
        :models="ticked"
        :evaluations="evaluations"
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

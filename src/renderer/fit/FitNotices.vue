<script setup lang="ts">
// The notices above the results: why the last fit failed, whether the model is outdated, and its warnings with
// their remedies.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Remedy } from '#core/errors'
import { counted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { describeModel } from '#presentation/model'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import NoticeBox from '../ui/NoticeBox.vue'
import { useFit } from '../model-state/use-fit'
import { useLabelling } from './labels/use-labelling'

const COLLAPSED_WARNING_COUNT = 2
/** These warnings are informational, so they are shown in the `info` tone. */
const INFORMATIVE_CODES = new Set(['missing-target', 'moved-threshold'])

const dataset = useDataset()
const fit = useFit()
const labelling = useLabelling()
const selection = useSelection()
const expanded = ref(false)

const failure = computed(() => fit.request.failure)
const remedies = computed(() => failure.value?.remedies as Remedy<Partial<FitSettings>>[] | undefined)
const isSlowFitRefused = computed(() => failure.value?.code === 'slow-fit')
const canTryAgain = computed(() => !remedies.value?.length && failure.value?.code !== 'no-features')

/** The displayed model, if it does not match the form and no fit is running. */
const outdatedModel = computed(() =>
  fit.outdated && !fit.request.busy && fit.shown === fit.model ? fit.model : null
)
const warnings = computed(() => (failure.value || outdatedModel.value ? [] : (fit.shown?.warnings ?? [])))
const listedWarnings = computed(() =>
  expanded.value ? warnings.value : warnings.value.slice(0, COLLAPSED_WARNING_COUNT)
)

function describeOutdated(model: ModelSummary): string {
  if (fit.isOpened && model.versionId !== dataset.value.versionId)
    return `This is the saved model “${model.name}”. The data has changed since it was fitted, and all its figures are from the data as it was.`
  return `The settings or the data have changed since this model was fitted: ${describeModel(model)}, predicting “${model.fittedTarget.name}”.`
}

function showConflict(rows: number[]): void {
  selection.set(rows, 'in conflict')
  selection.showInData()
}
</script>

<template>
  <NoticeBox
    v-if="failure"
    :tone="isSlowFitRefused ? 'warning' : 'error'"
    :message="failure.message"
    :remedies="remedies"
    @remedy="fit.apply"
  >
    <button v-if="failure.rows?.length" class="button small" @click="showConflict(failure.rows)">
      Show the {{ counted(failure.rows.length, 'row') }}
    </button>
    <button v-if="isSlowFitRefused" class="button small" @click="fit.run({ allowSlowFit: true })">
      Fit anyway
    </button>
    <button v-else-if="canTryAgain" class="button small" @click="fit.run()">Try again</button>
  </NoticeBox>
  <NoticeBox v-else-if="fit.request.cancelled" tone="info" message="The fit was cancelled." />
  <NoticeBox v-if="outdatedModel" tone="info" :message="describeOutdated(outdatedModel)">
    <button v-if="!failure" class="button small" @click="fit.run()">
      {{ fit.isOpened ? 'Fit on the current data' : 'Refit' }}
    </button>
    <button
      v-if="outdatedModel.versionId === dataset.versionId"
      class="button small"
      @click="fit.open(outdatedModel)"
    >
      Go back to its settings
    </button>
  </NoticeBox>
  <NoticeBox
    v-for="(warning, index) in listedWarnings"
    :key="warning.code"
    class="small"
    :tone="INFORMATIVE_CODES.has(warning.code) ? 'info' : 'warning'"
    :message="warning.message"
    :remedies="warning.remedies"
    @remedy="fit.apply"
  >
    <button
      v-if="warning.code === 'unfinished'"
      class="button small"
      :disabled="fit.request.busy"
      @click="fit.resume()"
    >
      Continue
    </button>
    <button
      v-if="warning.code === 'missing-target' && labelling.unlabelledCount > 0 && !fit.search"
      class="button small"
      @click="labelling.isOpen = true"
    >
      Label more rows…
    </button>
    <button
      v-if="index === listedWarnings.length - 1 && warnings.length > COLLAPSED_WARNING_COUNT"
      class="link"
      @click="expanded = !expanded"
    >
      {{ expanded ? 'Show fewer' : `${warnings.length - COLLAPSED_WARNING_COUNT} more` }}
    </button>
  </NoticeBox>
</template>

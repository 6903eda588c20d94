<script setup lang="ts">
// The notices above the results: why the last fit failed, and whether the model is outdated.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Remedy } from '#core/errors'
import { counted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { describeModel } from '#presentation/model'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import NoticeBox from '../ui/NoticeBox.vue'
import { useFit } from '../model-state/use-fit'

const dataset = useDataset()
const fit = useFit()
const selection = useSelection()

const failure = computed(() => fit.request.failure)
const remedies = computed(() => failure.value?.remedies as Remedy<Partial<FitSettings>>[] | undefined)
const isSlowFitRefused = computed(() => failure.value?.code === 'slow-fit')
const canTryAgain = computed(() => !remedies.value?.length && failure.value?.code !== 'no-features')

const outdatedModel = computed(() => (fit.showsOutdatedModel ? fit.model : null))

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
</template>

<script setup lang="ts">
// Why the last fit failed, and what to know about the model on show, each with its remedy.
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

const SHOWN_AT_FIRST = 2

const dataset = useDataset()
const fit = useFit()
const selection = useSelection()
const expanded = ref(false)

const failure = computed(() => fit.request.failure)
const remedies = computed(() => failure.value?.remedies as Remedy<Partial<FitSettings>>[] | undefined)
/** The model on show, if it is not that of the settings, and none is on its way. */
const earlier = computed(() =>
  fit.outdated && !fit.request.busy && fit.shown === fit.model ? fit.model : null
)
const warnings = computed(() => (failure.value || earlier.value ? [] : (fit.shown?.warnings ?? [])))
const shown = computed(() => (expanded.value ? warnings.value : warnings.value.slice(0, SHOWN_AT_FIRST)))

function describeEarlier(model: ModelSummary): string {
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
    :tone="failure.code === 'slow-fit' ? 'warning' : 'error'"
    :message="failure.message"
    :remedies="remedies"
    @remedy="fit.apply"
  >
    <button v-if="failure.rows?.length" class="button small" @click="showConflict(failure.rows)">
      Show the {{ counted(failure.rows.length, 'row') }}
    </button>
    <button v-if="failure.code === 'slow-fit'" class="button small" @click="fit.run({ allowSlowFit: true })">
      Fit anyway
    </button>
    <button
      v-else-if="!remedies?.length && failure.code !== 'no-features'"
      class="button small"
      @click="fit.run()"
    >
      Try again
    </button>
  </NoticeBox>
  <NoticeBox v-else-if="fit.request.cancelled" tone="info" message="The fit was cancelled." />
  <NoticeBox v-if="earlier" tone="info" :message="describeEarlier(earlier)">
    <button v-if="!failure" class="button small" @click="fit.run()">
      {{ fit.isOpened ? 'Fit on the current data' : 'Refit' }}
    </button>
    <button v-if="earlier.versionId === dataset.versionId" class="button small" @click="fit.open(earlier)">
      Go back to its settings
    </button>
  </NoticeBox>
  <NoticeBox
    v-for="(warning, index) in shown"
    :key="warning.code"
    class="small"
    :tone="warning.code === 'missing-target' || warning.code === 'moved-threshold' ? 'info' : 'warning'"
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
      v-if="index === shown.length - 1 && warnings.length > SHOWN_AT_FIRST"
      class="link"
      @click="expanded = !expanded"
    >
      {{ expanded ? 'Show fewer' : `${warnings.length - SHOWN_AT_FIRST} more` }}
    </button>
  </NoticeBox>
</template>

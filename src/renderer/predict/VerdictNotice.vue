<script setup lang="ts">
// Says whether the model did as well on these rows as it promised, and offers to fit it again with them.
import { computed } from 'vue'
import type { DatasetDescription } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import type { PredictionResult } from '#contract/predict'
import { isBrokenPromise, verdictOn } from '#core/evaluate/verdict'
import { quotedList } from '#core/phrases'
import { isOfNewRows } from '#core/predict/summary'
import { affectNewRows } from '#core/steps/for-prediction'
import { describePromiseAndResult } from '#presentation/promise'
import { useQuery } from '../bridge/use-request'
import NoticeBox from '../ui/NoticeBox.vue'
import { browseForUpdate, offerUpdate } from '../update/update-dataset'
import { updateWithRun } from './follow-up'
import type { RowsChoice } from './use-rows-to-score'

const MAX_NAMED_COLUMNS = 3

const props = defineProps<{ model: ModelSummary; result: PredictionResult; choice: RowsChoice }>()

const actual = computed(() => (isOfNewRows(props.result) ? props.result.target?.evaluation : null))
const promise = useQuery('scores.model', () => (actual.value ? { modelId: props.model.id } : undefined))
const verdict = computed(() => actual.value && promise.value && verdictOn(actual.value, promise.value))
const message = computed(() => {
  if (!verdict.value) return ''
  const shifted = props.result.drift.map(({ column }) => column)
  const shifts = `${quotedList(shifted, MAX_NAMED_COLUMNS)} ${shifted.length === 1 ? 'has' : 'have'} shifted.`
  return [describePromiseAndResult(verdict.value), ...(shifted.length > 0 ? [shifts] : [])].join(' ')
})

/** A run holds rows that have been through the steps, so a dataset with steps must be updated from its raw files. */
function takesPreparedRows(description: DatasetDescription | null): boolean {
  return description !== null && !affectNewRows(description.steps)
}

function updateDataset(): void {
  const { ownDataset, ownDescription, origin, file, run } = props.choice
  if (!ownDataset) return
  if (origin === 'file' && file) void offerUpdate(ownDataset, [file])
  else if (run && takesPreparedRows(ownDescription)) void updateWithRun(ownDataset, run.id)
  else void browseForUpdate(ownDataset)
}
</script>

<template>
  <NoticeBox
    v-if="verdict"
    aria-label="Verdict"
    :tone="isBrokenPromise(verdict) ? 'warning' : 'info'"
    :message
  >
    <button
      v-if="choice.ownDataset && choice.origin !== 'dataset'"
      class="button small"
      @click="updateDataset"
    >
      Add these rows and fit again…
    </button>
  </NoticeBox>
</template>

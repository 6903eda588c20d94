<script setup lang="ts">
// The Fit tab's explanation of the selected row.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { formatCount } from '#core/phrases'
import { needsTarget } from '#core/tasks/by-task'
import { useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import { wholeNumberCheck } from '../ui/choice'
import EmptyState from '../ui/EmptyState.vue'
import NumberBox from '../ui/NumberBox.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import WhyPrediction from './WhyPrediction.vue'

const props = defineProps<{ model: ModelSummary }>()
const dataset = useDataset()
const selection = useSelection()

const request = useQuery('explain.row', () =>
  selection.single === null ? undefined : { modelId: props.model.id, row: selection.single }
)
/** Says which row this is, how the fit used it, and what its target really was. */
const caption = computed(() => {
  if (!request.value) return undefined
  const { row, use, actual } = request.value
  const parts = [`Row ${formatCount(row + 1)}`]
  if (needsTarget(props.model.fittedTarget))
    parts.push(use, actual === null ? 'no actual value' : `actually ${actual}`)
  else if (actual !== null) parts.push(`${props.model.settings.target} = ${actual}`)
  return parts.join(' · ')
})

const checkRow = computed(() =>
  wholeNumberCheck(dataset.value.rowCount, (lastRow) => `Rows are numbered from 1 to ${lastRow}.`)
)

function selectRow(rowNumber: number | null): void {
  if (rowNumber !== null) selection.set([rowNumber - 1])
}
</script>

<template>
  <EmptyState
    v-if="selection.single === null"
    title="Select one row"
    detail="Click a point in a chart or a row in a table, to see what pulls its prediction each way."
  >
    <span class="muted">Or go to row</span>
    <NumberBox
      :model-value="null"
      label="Row"
      placeholder=""
      :check="checkRow"
      @update:model-value="selectRow"
    />
  </EmptyState>
  <div v-else class="stack">
    <RequestFrame :request="request">
      <WhyPrediction
        v-if="request.value"
        :model-id="model.id"
        :record="request.value.record"
        :caption="caption"
        :selection="selection"
      />
    </RequestFrame>
  </div>
</template>

<script setup lang="ts">
// The Fit tab's explanation of the selected row.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { formatCount } from '#core/phrases'
import { findsOutliers } from '#core/tasks/by-task'
import { useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import { wholeUpTo } from '../ui/choice'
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
const answer = computed(() => request.answer)
const about = computed(() => {
  if (!answer.value) return undefined
  const { row, use, actual } = answer.value.value
  if (findsOutliers(props.model.fittedTarget))
    return `Row ${formatCount(row + 1)}${actual === null ? '' : ` · ${props.model.settings.target} = ${actual}`}`
  return `Row ${formatCount(row + 1)} · ${use} · ${actual === null ? 'no actual value' : `actually ${actual}`}`
})

const checkRow = computed(() =>
  wholeUpTo(dataset.value.rowCount, (most) => `Rows are numbered from 1 to ${most}.`)
)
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
      @update:model-value="$event !== null && selection.set([$event - 1])"
    />
  </EmptyState>
  <div v-else class="stack room">
    <RequestFrame :request="request">
      <WhyPrediction
        v-if="answer"
        :model-id="model.id"
        :record="answer.value.record"
        :about="about"
        :selection="selection"
      />
    </RequestFrame>
  </div>
</template>

<style scoped>
/* The page keeps its place while one row's explanation gives way to another's. */
.room {
  min-height: 560px;
}
</style>

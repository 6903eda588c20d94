<script setup lang="ts">
// Shows the correlations between numeric columns as a heat map, with links to the strongest pairs.
import { computed, ref } from 'vue'
import type { CorrelationMethod } from '#core/explore/correlations'
import { formatCount } from '#core/phrases'
import { useQuery } from '../bridge/use-request'
import ChartFrame, { type DataTable } from '../charts/ChartFrame.vue'
import { choicesOf } from '../ui/choice'
import EmptyState from '../ui/EmptyState.vue'
import NameText from '../ui/NameText.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import { formatCorrelation, heatMap } from './heat-map'
import { describeRows, useExplore } from './use-explore'

const STRONGEST_COUNT = 3
const methods = choicesOf({ pearson: 'Linear (Pearson)', spearman: 'By rank (Spearman)' })

const explore = useExplore()
const method = ref<CorrelationMethod>('pearson')
const request = useQuery('explore.correlations', () => ({
  ...explore.rows,
  method: method.value
}))
const answer = computed(() => request.answer)

const names = computed(() => answer.value?.value.names ?? [])
const values = computed(() => answer.value?.value.values ?? [])
const config = computed(() => answer.value && heatMap(answer.value.value, explore.showPlane))

const strongest = computed(() => {
  const pairs: { columns: [string, string]; value: number }[] = []
  for (const [second, row] of values.value.entries()) {
    for (let first = 0; first < second; first++) {
      const value = row[first]
      if (!Number.isNaN(value)) pairs.push({ columns: [names.value[first], names.value[second]], value })
    }
  }
  return pairs.sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, STRONGEST_COUNT)
})

const caption = computed(() => {
  if (!answer.value) return ''
  const { rows, rowCount, available } = answer.value.value
  const { training } = answer.value.asked
  const count = names.value.length
  const rowsNote = `${describeRows(rows, rowCount, !!training)}.`
  if (available <= count) return rowsNote
  const allColumns = `${formatCount(available)} numeric columns`
  if (!training) return `${rowsNote} Only the first ${count} of ${allColumns} are shown.`
  return `${rowsNote} Of ${allColumns}, the ${count} most related to ${training.target} are shown.`
})

function dataTable(): DataTable {
  return {
    columns: ['Column', ...names.value],
    rows: values.value.map((row, index) => [
      names.value[index],
      ...row.map((value) => (Number.isNaN(value) ? null : Number(value.toFixed(3))))
    ])
  }
}
</script>

<template>
  <RequestFrame class="card" :request="request">
    <EmptyState
      v-if="answer && names.length < 2"
      title="Nothing to correlate"
      detail="Correlations need two numeric columns that vary. To see how a category relates to the target, open Distribution."
    />
    <template v-else-if="config">
      <ChartFrame
        :title="`${answer?.asked.method === 'spearman' ? 'Spearman' : 'Pearson'} correlations`"
        :caption="caption"
        :config="config"
        :data-table="dataTable"
      >
        <template #controls
          ><SegmentedControl v-model="method" class="push" label="Kind of correlation" :choices="methods"
        /></template>
      </ChartFrame>
      <div
        v-if="strongest.length > 0"
        class="row wrap small strongest"
        role="group"
        aria-label="Strongest correlations"
      >
        <span class="muted">Strongest:</span>
        <button
          v-for="({ columns, value }, index) in strongest"
          :key="index"
          class="link row gap-4"
          @click="explore.showPlane(columns)"
        >
          <NameText :name="columns[0]" /> × <NameText :name="columns[1]" />
          <span class="flex-none">({{ formatCorrelation(value) }})</span>
        </button>
      </div>
    </template>
  </RequestFrame>
</template>

<style scoped>
.link {
  max-width: 100%;
}
.strongest {
  gap: 0 12px;
  margin-top: 4px;
}
</style>

<script setup lang="ts">
// Shows the metric for each value of a chosen column, to reveal groups of rows on which the model does worse.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { describeRows } from '#presentation/evaluation'
import { describeEvenSegments, segmentTable, segmentWarnings } from '#presentation/segments'
import { useQuery } from '../../bridge/use-request'
import { namedChoices, orNone, useChoice } from '../../ui/choice'
import { provideNames } from '../../ui/names'
import NameText from '../../ui/NameText.vue'
import NoticeBox from '../../ui/NoticeBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SelectField from '../../ui/SelectField.vue'
import ShortTable from '../../ui/ShortTable.vue'
import { useFit } from '../../model-state/use-fit'
import { useScores } from './use-scores'

/** The index of a segment's interval among the cells that follow its name. */
const INTERVAL_CELL = 2

const props = defineProps<{
  /** Null until the model's evaluation on these rows has arrived. */
  model: ModelSummary | null
  source: TestSet
  scores: Evaluation
}>()
const fit = useFit()
const { yardsticks } = useScores()

const target = computed(() => fit.shown?.fittedTarget.name)
const names = computed(() => fit.columns.map(({ name }) => name).filter((name) => name !== target.value))
const column = useChoice<string | null>((chosen) =>
  chosen !== null && names.value.includes(chosen) ? chosen : null
)
const choices = computed(() => orNone('Choose a column', namedChoices(names.value)))

const query = useQuery('scores.segments', () => {
  const { model, source } = props
  if (!model || column.value === null) return undefined
  return {
    modelId: model.id,
    source,
    column: column.value,
    yardsticks: !yardsticks.busy && !!yardsticks.value
  }
})
const segments = computed(() => (query.answer?.asked.source === props.source ? query.value : null))
const table = computed(() => segments.value && segmentTable(segments.value))
provideNames(() => table.value?.rows.map(({ cells }) => cells[0]) ?? [])
const warnings = computed(() => (segments.value ? segmentWarnings(segments.value) : []))
</script>

<template>
  <section class="stack" aria-label="Segments">
    <div class="row wrap">
      <h3>For whom does it work? <span class="muted">· segments</span></h3>
      <SelectField v-model="column" class="by" label="Scores by" inline :choices="choices" />
    </div>
    <RequestFrame v-if="column !== null" :request="query">
      <div v-if="segments && table" class="stack gap-6">
        <NoticeBox v-for="message in warnings" :key="message" class="small" :message="message" />
        <p v-if="warnings.length === 0" role="status">{{ describeEvenSegments(segments) }}</p>
        <div class="scrolls" tabindex="0" role="group" aria-label="Scores by segment">
          <ShortTable :headings="table.headings">
            <tr v-for="({ cells, worse }, row) in table.rows" :key="row" :class="{ warn: worse }">
              <th scope="row" class="truncate"><NameText :name="cells[0]" /></th>
              <td
                v-for="(cell, index) in cells.slice(1)"
                :key="index"
                class="number"
                :class="{ muted: index === INTERVAL_CELL }"
              >
                {{ cell }}
              </td>
            </tr>
          </ShortTable>
        </div>
        <p class="small muted">On {{ describeRows(scores) }}. {{ table.caption }}</p>
      </div>
    </RequestFrame>
  </section>
</template>

<style scoped>
.by {
  margin-left: 12px;
}
.by :deep(select),
th {
  max-width: 220px;
}
</style>

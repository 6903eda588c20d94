<script setup lang="ts">
// Compares a model with the yardsticks (boosted trees and a linear model) on the same rows, or offers to fit them.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluations } from '#core/evaluate/evaluation'
import { describeRows } from '#presentation/evaluation'
import { describeYardstickInputs, yardstickTable } from '#presentation/yardsticks'
import type { Query } from '../bridge/use-request'
import RequestFrame from '../ui/RequestFrame.vue'
import ShortTable from '../ui/ShortTable.vue'
import { useYardsticks } from '../model-state/use-yardsticks'

const props = defineProps<{
  request: Query<'scores.yardsticks'>
  model: ModelSummary
  scores: Partial<Evaluations>
  name?: string
}>()
const yardstickChoice = useYardsticks()

const table = computed(() => {
  const yardsticks = props.request.value
  const evaluation = yardsticks && props.scores[yardsticks.testSet]
  if (!evaluation) return null
  return {
    ...yardstickTable(evaluation, yardsticks),
    testedRows: describeRows(evaluation),
    caveat: describeYardstickInputs(props.model, evaluation)
  }
})
</script>

<template>
  <section class="stack" aria-label="Yardsticks">
    <h3>Is an SVM the right tool here? <span class="muted">· {{ name ?? 'yardsticks' }}</span></h3>
    <RequestFrame :request="request">
      <div v-if="table" class="stack gap-6">
        <ShortTable
          :headings="[`On ${table.testedRows}`, table.metric, '95% interval', 'Verdict']"
          :words="[3]"
        >
          <tr v-for="row in table.rows" :key="row.name">
            <th scope="row">{{ row.name }}</th>
            <td class="number">{{ row.score }}</td>
            <td class="number muted">{{ row.interval }}</td>
            <td class="verdict">{{ row.verdict }}</td>
          </tr>
        </ShortTable>
        <p class="small muted">{{ table.caveat }}</p>
      </div>
      <div v-else-if="!yardstickChoice.wanted" class="row wrap">
        <button class="button" @click="yardstickChoice.wanted = true">Fit the yardsticks</button>
        <span class="small muted">Boosted trees and a linear model are scored on the same rows.</span>
      </div>
      <p v-else class="small muted">The yardsticks are fitted once the model has its own score.</p>
    </RequestFrame>
  </section>
</template>

<style scoped>
.table {
  max-width: 760px;
}
.verdict {
  white-space: nowrap;
}
:deep(thead th)::first-letter {
  text-transform: uppercase;
}
</style>

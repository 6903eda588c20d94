<script setup lang="ts">
// A table of each class's precision, recall and F1.
import { computed } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { formatCount } from '#core/phrases'
import { formatInterval } from '#presentation/evaluation'
import { formatPercent } from '#presentation/numbers'
import { classStyles } from '../../charts/class-style'
import ClassName from '../../charts/ClassName.vue'
import ShortTable from '../../ui/ShortTable.vue'

/** With more classes than this, the weakest come first. */
const MAX_UNSORTED_CLASSES = 8
const hints = {
  Precision: 'Of the rows predicted as the class, the share that belong to it',
  Recall: 'Of the class’s rows, the share that were found',
  F1: 'The harmonic mean of precision and recall'
}

const props = defineProps<{ scores: Evaluation }>()

const isSorted = computed(() => props.scores.classes.length > MAX_UNSORTED_CLASSES)
const lines = computed(() => {
  const { classes } = props.scores
  const styles = classStyles(classes.map(({ name }) => name))
  const inClassOrder = classes.map((entry, label) => ({ ...entry, style: styles[label] }))
  return isSorted.value ? inClassOrder.sort((a, b) => a.f1 - b.f1) : inClassOrder
})
</script>

<template>
  <div
    class="classes scrolls"
    role="region"
    aria-label="Scores by class"
    :tabindex="isSorted ? 0 : undefined"
  >
    <ShortTable
      class="sticky"
      :headings="[isSorted ? 'Class, weakest first' : 'Class', 'Rows', ...Object.keys(hints)]"
      :hints
    >
      <tr v-for="line in lines" :key="line.name">
        <th scope="row"><ClassName :group="line.style" /></th>
        <td class="number muted">{{ formatCount(line.rows) }}</td>
        <td class="number">{{ formatPercent(line.precision) }}</td>
        <td class="number" :title="`95%: ${formatInterval('accuracy', line.recallInterval)}`">
          {{ formatPercent(line.recall) }}
        </td>
        <td class="number">{{ formatPercent(line.f1) }}</td>
      </tr>
    </ShortTable>
  </div>
</template>

<style scoped>
.classes {
  flex: 1 1 340px;
  max-height: 320px;
}
:deep(.truncate) {
  max-width: 160px;
}
</style>

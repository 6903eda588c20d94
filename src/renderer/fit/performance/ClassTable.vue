<script setup lang="ts">
import { computed } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { formatCount } from '#core/phrases'
import { formatInterval } from '#presentation/evaluation'
import { formatPercent } from '#presentation/numbers'
import { classStyles } from '../../charts/class-style'
import ClassName from '../../charts/ClassName.vue'
import ShortTable from '../../ui/ShortTable.vue'

/** With more classes than this, the weakest come first. */
const MOST_IN_OWN_ORDER = 8
const hints = {
  Precision: 'Of the rows taken for the class, the share that are of it',
  Recall: 'Of the class’s rows, the share that were found',
  F1: 'The harmonic mean of precision and recall'
}

const props = defineProps<{ scores: Evaluation }>()

const many = computed(() => props.scores.classes.length > MOST_IN_OWN_ORDER)
const lines = computed(() => {
  const { classes } = props.scores
  const looks = classStyles(classes.map(({ name }) => name))
  const all = classes.map((entry, label) => ({ ...entry, look: looks[label] }))
  return many.value ? all.sort((a, b) => a.f1 - b.f1) : all
})
</script>

<template>
  <div class="classes scrolls" role="region" aria-label="Scores by class" :tabindex="many ? 0 : undefined">
    <ShortTable
      class="sticky"
      :headings="[many ? 'Class, weakest first' : 'Class', 'Rows', ...Object.keys(hints)]"
      :hints
    >
      <tr v-for="line in lines" :key="line.name">
        <th scope="row"><ClassName :group="line.look" /></th>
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

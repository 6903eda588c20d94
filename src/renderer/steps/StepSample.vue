<script setup lang="ts">
// A few rows of a step's result.
import { computed } from 'vue'
import type { StepSample } from '#contract/steps'
import { formatCount } from '#core/phrases'
import type { Cell } from '#core/table/table'
import { formatWithDigits, widenDigits } from '../ui/column-digits'
import ShortTable from '../ui/ShortTable.vue'

const props = defineProps<{ sample: StepSample }>()

const digits = computed(() =>
  props.sample.columns.map((_, column) =>
    widenDigits(
      undefined,
      props.sample.rows.map(({ cells }) => cells[column])
    )
  )
)
const textColumns = computed(() =>
  props.sample.columns.flatMap(({ type }, index) => (type === 'number' ? [] : [index + 1]))
)
/** The step's new columns come last. */
const firstNewColumn = computed(() => props.sample.columns.length - props.sample.effect.addedColumns)

function formatCell(cell: Cell, column: number): string {
  return typeof cell === 'number' ? formatWithDigits(cell, digits.value[column]) : (cell ?? 'missing')
}
</script>

<template>
  <div class="scrolls" tabindex="0" role="group" aria-label="Some rows of the result">
    <ShortTable
      aria-label="Its first values"
      :headings="['Row', ...sample.columns.map(({ name }) => name)]"
      :words="textColumns"
    >
      <tr v-for="{ row, cells } in sample.rows" :key="row">
        <th scope="row" class="muted">{{ formatCount(row + 1) }}</th>
        <td
          v-for="(cell, index) in cells"
          :key="index"
          class="truncate"
          :class="{
            number: sample.columns[index].type === 'number',
            muted: cell === null,
            added: index >= firstNewColumn
          }"
        >
          {{ formatCell(cell, index) }}
        </td>
      </tr>
    </ShortTable>
  </div>
</template>

<style scoped>
table {
  min-width: 100%;
}
td {
  max-width: 240px;
}
.added {
  background: var(--accent-soft);
}
</style>

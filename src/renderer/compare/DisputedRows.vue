<script setup lang="ts">
// The rows on which two models disagree, and which of the two is right on each.
import { computed } from 'vue'
import type { Disputes } from '#core/evaluate/paired-tests'
import { counted, formatCount } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'
import type { FittedTarget } from '#core/tasks/fitted-target'
import { refuseWithoutTarget } from '#core/tasks/target'
import { formatNumber } from '#presentation/numbers'
import { modelLetters } from '#presentation/verdict'
import { useSelection } from '../state/selection'
import NameText from '../ui/NameText.vue'
import { heightForRows } from '../ui/table-layout'
import type { RowLoader } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'

const props = defineProps<{
  disputes: Disputes
  target: FittedTarget
  /** True if the row numbers are still valid for the dataset's current version. */
  current: boolean
}>()
const selection = useSelection()

const MAX_ROWS_IN_VIEW = 5
/** The room for the tick beside a right prediction, in pixels. */
const TICK_WIDTH = 16

const count = computed(() => props.disputes.rows.length)
const wording = computed(() =>
  byTask(props.target, {
    classify: () => ({ disagree: 'disagree', better: 'right', numeric: false }),
    outliers: refuseWithoutTarget,
    regress: () => ({
      disagree: `differ by more than ${formatNumber(props.disputes.tolerance, 3)}, half the smaller RMSE,`,
      better: 'closer',
      numeric: true
    })
  })
)
const summary = computed(() => {
  const { wins } = props.disputes
  const { disagree, better } = wording.value
  if (count.value === 0) return `They ${disagree} on no row.`
  const tallies = [
    `${modelLetters[0]} is ${better} on ${formatCount(wins[0])}`,
    `${modelLetters[1]} on ${formatCount(wins[1])}`
  ]
  const neither = count.value - wins[0] - wins[1]
  if (neither > 0) tallies.push(`neither on ${formatCount(neither)}`)
  return `They ${disagree} on ${counted(count.value, 'row')}. ${tallies.join(', ')}.`
})

const columns = computed(() =>
  [props.target.name, ...modelLetters.map((letter) => `${letter} predicts`)].map((label) => ({
    label,
    numeric: wording.value.numeric,
    holdsNames: !wording.value.numeric,
    extraWidth: wording.value.numeric ? 0 : TICK_WIDTH
  }))
)
const load = computed((): RowLoader => {
  const { rows, classes, actual, predictions } = props.disputes
  const formatValue = (value: number): string => classes?.[value] ?? formatNumber(value)

  const cellsAt = (position: number): string[] =>
    [actual, ...predictions].map((values) => formatValue(values[position]))

  return ({ offset, count }) =>
    Array.from(rows.subarray(offset, offset + count), (row, index) => ({
      row,
      cells: cellsAt(offset + index)
    }))
})

/** Each disputed row's true class. It is empty for a regression. */
const classesByRow = computed(() => {
  const { rows, classes, actual } = props.disputes
  return new Map(classes ? Array.from(rows, (row, position) => [row, classes[actual[position]]]) : [])
})

function pickRow(row: number, adding: boolean): void {
  if (props.current) selection.pick(row, adding)
}

function showInData(): void {
  selection.set(props.disputes.rows, 'disputed by two models')
  selection.showInData()
}
</script>

<template>
  <section class="stack gap-6 breaks" aria-label="Disputed rows">
    <p>{{ summary }}</p>
    <p v-if="count > 0 && !current" class="small muted">
      These are the rows of an earlier version of the data, so they cannot be opened.
    </p>
    <VirtualTable
      v-if="count > 0"
      class="listing flex-none"
      :style="{ height: heightForRows(Math.min(count, MAX_ROWS_IN_VIEW)) }"
      label="Disputed rows"
      :columns="columns"
      :row-count="count"
      :load="load"
      :is-selected="current ? selection.has : undefined"
      @pick="pickRow"
    >
      <template #cell="{ column, row, text }">
        <span v-if="column > 0 && classesByRow.get(row ?? -1) === text" class="row gap-4"
          >✓ <NameText :name="text"
        /></span>
      </template>
    </VirtualTable>
    <button v-if="count > 0 && current" class="button" @click="showInData">Open the disputed rows</button>
  </section>
</template>

<style scoped>
section .listing {
  min-height: 0;
}
.button {
  align-self: flex-start;
}
</style>

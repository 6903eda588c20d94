<script setup lang="ts">
import { computed } from 'vue'
import type { Disputes } from '#core/evaluate/paired-tests'
import { counted, formatCount } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'
import type { FittedTarget } from '#core/tasks/fitted-target'
import { formatNumber } from '#presentation/numbers'
import { letters } from '#presentation/verdict'
import { useSelection } from '../state/selection'
import type { RowLoader } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'
import { noTarget } from '#core/tasks/target'

const props = defineProps<{
  disputes: Disputes
  target: FittedTarget
  /** The rows' numbers still mean the same rows in the dataset. */
  current: boolean
}>()
const selection = useSelection()

const count = computed(() => props.disputes.rows.length)
const wording = computed(() =>
  byTask(props.target, {
    classify: () => ({ how: 'disagree', better: 'right', numeric: false }),
    outliers: noTarget,
    regress: () => ({
      how: `differ by more than ${formatNumber(props.disputes.tolerance, 3)}, half the smaller RMSE,`,
      better: 'closer',
      numeric: true
    })
  })
)
const summary = computed(() => {
  const { wins } = props.disputes
  const { how, better } = wording.value
  if (count.value === 0) return `They ${how} on no row.`
  const neither = count.value - wins[0] - wins[1]
  return `They ${how} on ${counted(count.value, 'row')}. ${letters[0]} is ${better} on ${formatCount(wins[0])}, ${letters[1]} on ${formatCount(wins[1])}${neither > 0 ? `, neither on ${formatCount(neither)}` : ''}.`
})

const columns = computed(() =>
  [props.target.name, ...letters.map((letter) => `${letter} predicts`)].map((label) => ({
    label,
    numeric: wording.value.numeric,
    width: 106
  }))
)
const load = computed((): RowLoader => {
  const { rows, classes, actual, predictions } = props.disputes
  const written = (value: number): string => classes?.[value] ?? formatNumber(value)
  return ({ offset, count }) =>
    Array.from(rows.subarray(offset, offset + count), (row, index) => {
      const at = offset + index
      const marked = (own: Float64Array): string =>
        (classes && own[at] === actual[at] ? '✓ ' : '') + written(own[at])
      return { row, cells: [written(actual[at]), ...predictions.map(marked)] }
    })
})

function open(): void {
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
      :style="{ height: `${44 + 26 * Math.min(count, 5)}px` }"
      label="Disputed rows"
      :columns="columns"
      :row-count="count"
      :load="load"
      :is-selected="current ? selection.has : undefined"
      @pick="(row, adding) => current && selection.pick(row, adding)"
    />
    <button v-if="count > 0 && current" class="button" @click="open">Open the disputed rows</button>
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

<script setup lang="ts">
import { computed } from 'vue'
import type { Disputes } from '#core/evaluate/paired-tests'
import { counted, formatCount, formatNumber } from '#contract/wording'
import { useSelection } from '../state/selection'
import type { RowLoader } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'

const props = defineProps<{
  disputes: Disputes
  names: [string, string]
  target: string
  /** The rows' numbers still mean the same rows in the dataset. */
  current: boolean
}>()
const selection = useSelection()

const count = computed(() => props.disputes.rows.length)
const summary = computed(() => {
  const { classes, tolerance, wins } = props.disputes
  const how = classes
    ? 'disagree'
    : `differ by more than ${formatNumber(tolerance, 3)}, half the smaller RMSE,`
  if (count.value === 0) return `They ${how} on no row.`
  const neither = count.value - wins[0] - wins[1]
  return `They ${how} on ${counted(count.value, 'row')}. “${props.names[0]}” is ${classes ? 'right' : 'closer'} on ${formatCount(wins[0])}, “${props.names[1]}” on ${formatCount(wins[1])}${neither > 0 ? `, neither on ${formatCount(neither)}` : ''}.`
})

const columns = computed(() =>
  [props.target, ...props.names].map((label, place) => ({
    label,
    numeric: !props.disputes.classes,
    width: place === 0 ? 96 : 150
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
  <section class="stack disputes" aria-label="Disputed rows">
    <div class="row">
      <p class="grow">{{ summary }}</p>
      <button v-if="count > 0 && current" class="button" @click="open">
        Open the {{ counted(count, 'disputed row') }}
      </button>
    </div>
    <p v-if="count > 0 && !current" class="small muted">
      These are the rows of an earlier reading of the file, so they cannot be opened.
    </p>
    <VirtualTable
      v-if="count > 0"
      class="listing"
      :style="{ height: `${44 + 26 * Math.min(count, 6)}px` }"
      label="Disputed rows"
      :columns="columns"
      :row-count="count"
      :load="load"
      :is-selected="current ? selection.has : undefined"
      @pick="(row, adding) => current && selection.pick(row, adding)"
    />
  </section>
</template>

<style scoped>
.disputes {
  gap: 6px;
  overflow-wrap: anywhere;
}
.disputes .listing {
  flex: none;
}
</style>

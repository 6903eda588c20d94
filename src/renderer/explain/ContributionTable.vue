<script setup lang="ts">
// The support vectors that pull a record most each way, as records.
import { computed } from 'vue'
import type { Explanation } from '#core/explain/explain'
import { isRegression } from '#core/tasks/by-task'
import { alignedFormat } from '#presentation/numbers'
import type { Selection } from '../state/selection'
import { loaderOf, type TableColumn } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'
import SignedBar from './SignedBar.vue'
import { wordingOf } from './terms'

const props = defineProps<{ why: Explanation; colours: string[]; selection?: Selection }>()

const largest = computed(() => Math.max(0, ...props.why.contributions.map(({ term }) => Math.abs(term))))

const columns = computed((): TableColumn[] => {
  const { target, features } = props.why
  const { weight } = wordingOf(props.why)
  const signed = alignedFormat(largest.value, true)
  return [
    { label: 'Pull', numeric: true, width: 150, format: (cell) => signed(Number(cell)) },
    { label: `Weight, ${weight}`, numeric: true, digits: 4 },
    { label: 'Similarity, k', numeric: true, width: 104, digits: 4 },
    { label: target, numeric: isRegression(props.why) },
    ...features.map(({ name, range, dates, text }) => ({
      label: name,
      numeric: !!range && !dates,
      width: text ? 480 : undefined
    }))
  ]
})
const load = computed(() =>
  loaderOf(
    props.why.contributions.map(({ row, term, coefficient, similarity, target, cells }) => ({
      row,
      cells: [term, coefficient, similarity, target, ...cells]
    }))
  )
)
</script>

<template>
  <div class="stack contributions gap-6">
    <p>
      <b
        >The support vectors that pull most{{
          why.classes.length > 2 ? `, between ${why.sides?.join(' and ')}` : ''
        }}.</b
      >
      <span class="small muted">
        A pull is weight × similarity,
        {{ wordingOf(why).formula }}.</span
      >
    </p>
    <VirtualTable
      label="The support vectors that pull most"
      empty="No support vector is near enough to pull this record."
      :style="{ flex: 'none', height: `${44 + 26 * why.contributions.length}px` }"
      :columns="columns"
      :row-count="why.contributions.length"
      :load="load"
      :is-selected="selection?.has"
      @pick="(row, adding) => selection?.pick(row, adding)"
    >
      <template #cell="{ column, cell, text }">
        <div v-if="column === 0 && typeof cell === 'number'" class="row">
          <SignedBar class="grow" :share="cell / largest" :colour="colours[Number(cell > 0)]" />
          <span class="term">{{ text }}</span>
        </div>
        <template v-else>{{ text }}</template>
      </template>
    </VirtualTable>
  </div>
</template>

<style scoped>
.contributions {
  --bar-height: 8px;
}
.term {
  min-width: 58px;
}
</style>

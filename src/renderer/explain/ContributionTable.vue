<script setup lang="ts">
// The support vectors with the largest positive and negative contributions ("pulls") to a record's score, with their
// feature values.
import { computed } from 'vue'
import type { Explanation } from '#core/explain/explain'
import { isRegression } from '#core/tasks/by-task'
import { alignedFormat } from '#presentation/numbers'
import type { Selection } from '../state/selection'
import { heightForRows } from '../ui/table-layout'
import { loaderOf, type TableColumn } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'
import SignedBar from './SignedBar.vue'
import { type SignColours, sumWording } from './terms'

const props = defineProps<{ explanation: Explanation; colours: SignColours; selection?: Selection }>()

/** The room for the bar beside a pull, in pixels. */
const BAR_WIDTH = 76

const wording = computed(() => sumWording(props.explanation))
const heading = computed(() => {
  const { classes, sides } = props.explanation
  const pair = classes.length > 2 ? `, between ${sides?.join(' and ')}` : ''
  return `The support vectors that pull most${pair}.`
})
const largest = computed(() =>
  Math.max(0, ...props.explanation.contributions.map(({ term }) => Math.abs(term)))
)

const columns = computed((): TableColumn[] => {
  const { target, features } = props.explanation
  const { weight } = wording.value
  const formatPull = alignedFormat(largest.value, true)
  return [
    { label: 'Pull', numeric: true, extraWidth: BAR_WIDTH, format: (cell) => formatPull(Number(cell)) },
    { label: `Weight, ${weight}`, numeric: true, digits: 4 },
    { label: 'Similarity, k', numeric: true, digits: 4 },
    { label: target, numeric: isRegression(props.explanation), holdsNames: !isRegression(props.explanation) },
    ...features.map(({ name, range, dates, text }) => ({
      label: name,
      numeric: !!range && !dates,
      holdsNames: !range && !text
    }))
  ]
})
const load = computed(() =>
  loaderOf(
    props.explanation.contributions.map(({ row, term, coefficient, similarity, target, cells }) => ({
      row,
      cells: [term, coefficient, similarity, target, ...cells]
    }))
  )
)
</script>

<template>
  <div class="stack contributions gap-6">
    <p>
      <b>{{ heading }}</b>
      <span class="small muted">
        A pull is weight × similarity,
        {{ wording.formula }}.</span
      >
    </p>
    <VirtualTable
      label="The support vectors that pull most"
      empty="No support vector is near enough to pull this record."
      :style="{ flex: 'none', height: heightForRows(explanation.contributions.length) }"
      :columns="columns"
      :row-count="explanation.contributions.length"
      :load="load"
      :is-selected="selection?.has"
      @pick="(row, adding) => selection?.pick(row, adding)"
    >
      <template #cell="{ column, cell, text }">
        <div v-if="column === 0 && typeof cell === 'number'" class="row">
          <SignedBar class="grow" :share="cell / largest" :colours />
          <span class="term">{{ text }}</span>
        </div>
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

<script setup lang="ts">
// A confusion matrix whose cells open their rows. The whole matrix is one stop for the Tab key, and the arrow keys
// move between the non-empty cells.
import { computed, ref } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted, formatCount } from '#core/phrases'
import { describeRows } from '#presentation/evaluation'
import { formatPercent } from '#presentation/numbers'
import NameText from '../../ui/NameText.vue'

interface MatrixCell {
  actual: number
  predicted: number
}

/** A matrix of more classes than this has small cells. */
const MAX_CLASSES_WITH_LARGE_CELLS = 8
/** If the cells are small and a class name is longer than this, the column headings are written vertically. */
const MAX_HORIZONTAL_NAME_LENGTH = 3

const props = defineProps<{ scores: Evaluation }>()
defineEmits<{ open: [actual: number, predicted: number] }>()

const names = computed(() => props.scores.classes.map(({ name }) => name))
const dense = computed(() => names.value.length > MAX_CLASSES_WITH_LARGE_CELLS)
const upright = computed(
  () => dense.value && names.value.some((name) => name.length > MAX_HORIZONTAL_NAME_LENGTH)
)
const filledCells = computed(() =>
  props.scores.confusion.flatMap((counts, actual) =>
    counts.flatMap((count, predicted): MatrixCell[] => (count > 0 ? [{ actual, predicted }] : []))
  )
)

const cellKey = ({ actual, predicted }: MatrixCell): string => `${actual},${predicted}`
const focusedKey = ref('')
/** Tab stops at the cell that last had the focus, or else at the first non-empty cell. */
const tabStopKey = computed(() => {
  const focusedCell = filledCells.value.find((cell) => cellKey(cell) === focusedKey.value)
  return cellKey(focusedCell ?? filledCells.value[0])
})

const shareOfClass = (actual: number, count: number): number => count / props.scores.classes[actual].rows

function describe(actual: number, predicted: number, count: number): string {
  return `${names.value[actual]}, predicted ${names.value[predicted]}: ${counted(count, 'row')} (${formatPercent(shareOfClass(actual, count))} of the class)`
}

/** The shade deepens with the square root of the class's share, so that even a few errors show. */
function shade(actual: number, predicted: number, count: number): string {
  const colour = actual === predicted ? 'var(--accent)' : 'var(--bad)'
  const percent = 10 + 22 * Math.sqrt(shareOfClass(actual, count))
  return `color-mix(in srgb, ${colour} ${percent}%, transparent)`
}

/** For each arrow key, a test of whether a cell lies in its direction from another. */
const directionTests: Partial<Record<string, (cell: MatrixCell, from: MatrixCell) => boolean>> = {
  ArrowUp: (cell, from) => cell.actual < from.actual,
  ArrowDown: (cell, from) => cell.actual > from.actual,
  ArrowLeft: (cell, from) => cell.actual === from.actual && cell.predicted < from.predicted,
  ArrowRight: (cell, from) => cell.actual === from.actual && cell.predicted > from.predicted
}

function moveFocus(event: KeyboardEvent, from: MatrixCell): void {
  const liesAhead = directionTests[event.key]
  if (!liesAhead) return
  event.preventDefault()
  // The distance in rows counts first, and the distance in columns breaks ties.
  const distance = ({ actual, predicted }: MatrixCell): number =>
    names.value.length * Math.abs(actual - from.actual) + Math.abs(predicted - from.predicted)
  const [next] = filledCells.value
    .filter((cell) => liesAhead(cell, from))
    .sort((a, b) => distance(a) - distance(b))
  if (!next) return
  const table = (event.target as HTMLElement).closest('table')
  table?.querySelector<HTMLElement>(`[data-cell="${cellKey(next)}"]`)?.focus()
}
</script>

<template>
  <div class="matrix scrolls small">
    <table class="figures" :class="{ dense, upright }" aria-label="Confusion matrix">
      <caption class="muted">
        {{ describeRows(scores) }}
        · actual ↓ predicted →
      </caption>
      <thead>
        <tr>
          <td />
          <th v-for="name in names" :key="name" scope="col">
            <NameText :name />
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(counts, actual) in scores.confusion" :key="actual">
          <th scope="row">
            <NameText :name="names[actual]" />
          </th>
          <td v-for="(count, predicted) in counts" :key="predicted">
            <button
              v-if="count > 0"
              :data-cell="cellKey({ actual, predicted })"
              :tabindex="tabStopKey === cellKey({ actual, predicted }) ? 0 : -1"
              :style="{ background: shade(actual, predicted, count) }"
              :aria-label="describe(actual, predicted, count)"
              :title="`${describe(actual, predicted, count)}. Click to open them.`"
              @click="$emit('open', actual, predicted)"
              @focus="focusedKey = cellKey({ actual, predicted })"
              @keydown="moveFocus($event, { actual, predicted })"
            >
              {{ formatCount(count) }}
            </button>
            <span v-else-if="!dense" class="muted">0</span>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.matrix {
  max-width: 100%;
}
table {
  border-spacing: 2px;
}
caption {
  font-variant-numeric: normal;
  padding: 0 2px;
  text-align: right;
  white-space: nowrap;
}
.dense caption {
  text-align: left;
}
th {
  padding: 0 4px;
  color: var(--muted);
  font-weight: 400;
  text-align: right;
}
th > span {
  max-width: 120px;
  margin-left: auto;
}
tbody th > span {
  max-width: 160px;
}
td {
  padding: 0;
  text-align: right;
}
td > * {
  display: block;
  width: 100%;
  min-width: 48px;
  height: 24px;
  padding: 0 4px;
  border-radius: 3px;
  font-size: 13px;
  line-height: 24px;
  text-align: inherit;
}
button {
  outline-offset: -2px;
}
button:hover {
  box-shadow: inset 0 0 0 1px var(--text);
}
.dense {
  border-spacing: 1px;
  font-size: 11px;
}
.dense thead th {
  padding: 0;
  text-align: center;
}
.dense tbody td {
  border-radius: 2px;
  background: var(--canvas);
  text-align: center;
}
.dense td > * {
  min-width: 19px;
  height: 19px;
  padding: 0;
  font-size: 10px;
  line-height: 19px;
}
.upright thead th {
  vertical-align: bottom;
}
.upright thead th > span {
  max-height: 150px;
  margin: auto;
  writing-mode: sideways-lr;
}
</style>

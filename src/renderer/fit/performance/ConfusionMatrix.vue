<script setup lang="ts">
// One stop for Tab; the arrow keys move between the cells that hold rows.
import { computed, ref } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted, formatCount } from '#core/phrases'
import { describeRows } from '#presentation/evaluation'
import { formatPercent } from '#presentation/numbers'
import NameText from '../../ui/NameText.vue'

const props = defineProps<{ scores: Evaluation }>()
defineEmits<{ open: [actual: number, predicted: number] }>()

const names = computed(() => props.scores.classes.map(({ name }) => name))
const dense = computed(() => names.value.length > 8)
const filled = computed(() =>
  props.scores.confusion.flatMap((counts, actual) =>
    counts.flatMap((count, predicted) => (count > 0 ? [[actual, predicted]] : []))
  )
)
const focused = ref('')
const stop = computed(() =>
  (filled.value.find((cell) => cell.join() === focused.value) ?? filled.value[0]).join()
)

const share = (actual: number, count: number): number => count / props.scores.classes[actual].rows

function describe(actual: number, predicted: number, count: number): string {
  return `${names.value[actual]}, predicted ${names.value[predicted]}: ${counted(count, 'row')} (${formatPercent(share(actual, count))} of the class)`
}

/** By the share of the class. The root lets a few errors show. */
function shade(actual: number, predicted: number, count: number): string {
  return `color-mix(in srgb, var(${actual === predicted ? '--accent' : '--bad'}) ${10 + 22 * Math.sqrt(share(actual, count))}%, transparent)`
}

function move(event: KeyboardEvent, actual: number, predicted: number): void {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key]
  if (!step) return
  event.preventDefault()
  const ahead = filled.value.filter(([row, column]) =>
    step[0] ? (row - actual) * step[0] > 0 : row === actual && (column - predicted) * step[1] > 0
  )
  const distance = ([row, column]: number[]): number =>
    names.value.length * Math.abs(row - actual) + Math.abs(column - predicted)
  const [next] = ahead.sort((a, b) => distance(a) - distance(b))
  ;(event.target as HTMLElement)
    .closest('table')
    ?.querySelector<HTMLElement>(`[data-cell="${next?.join()}"]`)
    ?.focus()
}
</script>

<template>
  <div class="matrix scrolls small">
    <table
      class="figures"
      :class="{ dense, upright: dense && names.some((name) => name.length > 3) }"
      aria-label="Confusion matrix"
    >
      <caption class="muted">
        {{
          describeRows(scores)
        }}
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
              :data-cell="`${actual},${predicted}`"
              :tabindex="stop === `${actual},${predicted}` ? 0 : -1"
              :style="{ background: shade(actual, predicted, count) }"
              :aria-label="describe(actual, predicted, count)"
              :title="`${describe(actual, predicted, count)}. Click to open them.`"
              @click="$emit('open', actual, predicted)"
              @focus="focused = `${actual},${predicted}`"
              @keydown="move($event, actual, predicted)"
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
  max-width: 96px;
  margin-left: auto;
}
tbody th > span {
  max-width: 124px;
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
  max-height: 120px;
  margin: auto;
  writing-mode: sideways-lr;
}
</style>

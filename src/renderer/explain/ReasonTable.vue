<script setup lang="ts">
// A table that starts at a typical row's score, adds each column's contribution, and ends at this row's score.
import { computed } from 'vue'
import type { Explanation } from '#core/explain/explain'
import type { Reason } from '#core/explain/reasons'
import { sumOf } from '#core/numeric/statistics'
import { counted } from '#core/phrases'
import { byTask, isRegression } from '#core/tasks/by-task'
import { valueFromScore } from '#core/tasks/fitted-target'
import { formatNumber, alignedFormat } from '#presentation/numbers'
import { describeReason } from '#presentation/reasons'
import SignedBar from './SignedBar.vue'
import type { SignColours, Term } from './terms'

const MAX_WORDS = 8
const PREDICTION_DIGITS = 5

interface Line extends Term {
  /** True for a line that details the text feature above it. Such lines are not added to the total. */
  isWord: boolean
}

const props = defineProps<{ explanation: Explanation; colours: SignColours }>()

function linesOf(reason: Reason): Line[] {
  const words = reason.words?.slice(0, MAX_WORDS) ?? []
  if (words.length === 0) return [{ label: describeReason(reason), value: reason.part, isWord: false }]
  const rest = reason.part - sumOf(words.map(({ weight }) => weight))
  return [
    { label: reason.feature.name, value: reason.part, isWord: false },
    ...words.map(({ word, weight }) => ({ label: `“${word}”`, value: weight, isWord: true })),
    { label: 'other words, and those it lacks', value: rest, isWord: true }
  ]
}

const lines = computed(() => {
  const { reasons, others } = props.explanation.shares
  const listed = reasons.flatMap(linesOf)
  if (others.features > 0)
    listed.push({ label: counted(others.features, 'other column'), value: others.sum, isWord: false })
  return listed
})
const largest = computed(() => Math.max(...lines.value.map(({ value }) => Math.abs(value))) || 1)

const totalLabel = computed(() =>
  byTask(props.explanation, {
    classify: () => 'Score',
    outliers: () => 'Score',
    regress: ({ target }) => `Predicted ${target}`
  })
)

/** The number formats for a column's contribution (`part`) and for the first and last lines (`total`). */
const format = computed(() => {
  const { explanation } = props
  const { log } = explanation
  // With a log target, adding to the score multiplies the prediction, so contributions are shown as factors.
  if (log) {
    return {
      part: (value: number): string => `× ${alignedFormat(1)(Math.exp(value))}`,
      total: (value: number): string =>
        formatNumber(valueFromScore({ shift: 0, scale: 1, log }, value), PREDICTION_DIGITS)
    }
  }
  // Choosing the decimals for ten times the largest contribution shows that contribution with three digits.
  const size = 10 * largest.value
  return { part: alignedFormat(size, true), total: alignedFormat(size, !isRegression(explanation)) }
})
</script>

<template>
  <table class="table terms" aria-label="By column">
    <tbody>
      <tr>
        <th scope="row">A typical row</th>
        <td class="number">{{ format.total(explanation.shares.typical) }}</td>
        <td class="bar" />
      </tr>
      <tr
        v-for="({ label, value, isWord }, index) in lines"
        :key="index"
        :class="{ 'word small muted': isWord }"
      >
        <th class="breaks" scope="row">{{ label }}</th>
        <td class="number">{{ format.part(value) }}</td>
        <td class="bar"><SignedBar :share="value / largest" :colours /></td>
      </tr>
      <tr class="total">
        <th class="breaks" scope="row">{{ totalLabel }}</th>
        <td class="number">{{ format.total(explanation.shares.score) }}</td>
        <td class="bar" />
      </tr>
    </tbody>
  </table>
</template>

<style scoped src="./term-table.css" />
<style scoped>
.terms .word th {
  padding-left: 16px;
}
.terms .word > * {
  padding-block: 2px;
}
tr:first-child > *,
tr:nth-last-child(2) > * {
  border-bottom-color: var(--muted);
}
.terms .total > * {
  border-bottom: 0;
  font-weight: 600;
}
</style>

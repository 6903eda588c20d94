<script setup lang="ts">
// From the typical row's score to this row's, column by column.
import { computed } from 'vue'
import type { Explanation } from '#core/explain/explain'
import type { Reason } from '#core/explain/reasons'
import { sumOf } from '#core/numeric/statistics'
import { counted } from '#core/phrases'
import { isRegression } from '#core/tasks/by-task'
import { valueOf } from '#core/tasks/fitted-target'
import { formatNumber, alignedFormat } from '#presentation/numbers'
import { describeReason } from '#presentation/reasons'
import NameText from '../ui/NameText.vue'
import SignedBar from './SignedBar.vue'
import { type Term } from './terms'

const LISTED_WORDS = 8

const props = defineProps<{ why: Explanation; colours: string[] }>()

function linesOf(reason: Reason): (Term & { ofText?: boolean })[] {
  const words = reason.words?.slice(0, LISTED_WORDS) ?? []
  if (words.length === 0) return [{ label: describeReason(reason), value: reason.part }]
  const rest = reason.part - sumOf(words.map(({ weight }) => weight))
  return [
    { label: reason.feature.name, value: reason.part },
    ...words.map(({ word, weight }) => ({ label: `“${word}”`, value: weight, ofText: true })),
    { label: 'other words, and those it lacks', value: rest, ofText: true }
  ]
}

const lines = computed(() => {
  const { reasons, others } = props.why.shares
  const rest = { label: counted(others.features, 'other column'), value: others.sum, ofText: false }
  return [...reasons.flatMap(linesOf), ...(others.features > 0 ? [rest] : [])]
})
const largest = computed(() => Math.max(...lines.value.map(({ value }) => Math.abs(value))) || 1)

/** What adds to a logarithm multiplies the value. */
const written = computed(() => {
  const { why } = props
  // Three digits of the largest part.
  const size = 10 * largest.value
  const part = alignedFormat(size, true)
  const whole = alignedFormat(size, !isRegression(why))
  if (!why.log) return { part, whole }
  return {
    part: (value: number): string => `× ${alignedFormat(1)(Math.exp(value))}`,
    whole: (value: number): string => formatNumber(valueOf({ shift: 0, scale: 1, log: why.log }, value), 5)
  }
})
</script>

<template>
  <table class="table terms" aria-label="By column">
    <tbody>
      <tr>
        <th scope="row">A typical row</th>
        <td class="number">{{ written.whole(why.shares.typical) }}</td>
        <td class="bar" />
      </tr>
      <tr
        v-for="({ label, value, ofText }, index) in lines"
        :key="index"
        :class="{ 'word small muted': ofText }"
      >
        <th class="truncate" scope="row"><NameText :name="label" /></th>
        <td class="number">{{ written.part(value) }}</td>
        <td class="bar"><SignedBar :share="value / largest" :colour="colours[Number(value > 0)]" /></td>
      </tr>
      <tr class="total">
        <th class="truncate" scope="row">{{ isRegression(why) ? `Predicted ${why.target}` : 'Score' }}</th>
        <td class="number">{{ written.whole(why.shares.score) }}</td>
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

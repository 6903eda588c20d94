<script setup lang="ts">
// The note under the table of support vectors, which explains its columns.
import { computed } from 'vue'
import { byTask, needsTarget } from '#core/tasks/by-task'
import type { FittedTarget } from '#core/tasks/fitted-target'

const props = defineProps<{
  fittedTarget: FittedTarget
  manyPairs: boolean
  onBasis: boolean
  squared: boolean
}>()

const introduction = computed(() =>
  needsTarget(props.fittedTarget)
    ? 'Every score is a sum over these training rows alone.'
    : 'Each of these rows is a support vector.'
)

/** A row's weight depends directly on its slack only in an exact fit, and not in an approximate fit on a basis. */
const squaredLossNote = computed(() =>
  props.squared && !props.onBasis ? ' With the squared loss, it grows with the slack.' : ''
)

/** Maps each column name to the rest of the sentence that explains it. */
const entries = computed(() =>
  byTask(props.fittedTarget, {
    classify: (): Record<string, string> => ({
      [props.onBasis ? 'β' : 'λ']: `is a row’s weight.${squaredLossNote.value}`,
      Slack: 'is how far its score falls short of the margin; over 1, it is on the wrong side.',
      Distance: 'is measured from the boundary, in the kernel’s space.'
    }),
    outliers: (): Record<string, string> => ({
      Score:
        'is 0 on the frontier and nears 1 far beyond it. Each row is scored as if it were not a support vector itself.',
      Why: 'names the columns whose typical value would make the row most usual.'
    }),
    regress: ({ name }): Record<string, string> => ({
      [props.onBasis ? 'β' : 'λ − λ*']:
        `is a row’s weight, positive where it pulls the prediction up.${squaredLossNote.value}`,
      Slack: `is how far it lies outside the ε tube, in the units of ${name}.`
    })
  })
)
</script>

<template>
  <p class="small muted">
    {{ introduction }}
    <template v-for="(meaning, term) in entries" :key="term"><b>{{ term }}</b>{{ ` ${meaning} ` }}</template>
    <template v-if="manyPairs">Each row is shown in the pair where it does worst.</template>
  </p>
</template>

<script setup lang="ts">
import { computed } from 'vue'
import { byTask, findsOutliers } from '#core/tasks/by-task'
import type { FittedTarget } from '#core/tasks/fitted-target'

const props = defineProps<{
  fittedTarget: FittedTarget
  manyPairs: boolean
  onBasis: boolean
  squared: boolean
}>()

/** Only in an exact fit does a row's weight follow from its own slack. */
const growth = computed(() =>
  props.squared && !props.onBasis ? ' With the squared loss, it grows with the slack.' : ''
)

/** Each term, with the rest of its sentence. */
const entries = computed(() =>
  byTask(props.fittedTarget, {
    classify: (): Record<string, string> => ({
      [props.onBasis ? 'β' : 'λ']: `is a row’s weight.${growth.value}`,
      Slack: 'is how far its score falls short of the margin; over 1, it is on the wrong side.',
      Distance: 'is from the boundary, in the kernel’s space.'
    }),
    outliers: (): Record<string, string> => ({
      Score: 'is 0 on the frontier and nears 1 far beyond it. Each row is scored without its own support.',
      Why: 'names the columns whose typical value would make the row most usual.'
    }),
    regress: ({ name }): Record<string, string> => ({
      [props.onBasis ? 'β' : 'λ − λ*']:
        `is a row’s weight, positive where it pulls the prediction up.${growth.value}`,
      Slack: `is how far it lies outside the ε tube, in the units of ${name}.`
    })
  })
)
</script>

<template>
  <p class="small muted">
    {{
      findsOutliers(fittedTarget)
        ? 'Each of these rows is a support vector.'
        : 'Every score is a sum over these training rows alone.'
    }}
    <template v-for="(meaning, term) in entries" :key="term"
      ><b>{{ term }}</b
      >{{ ` ${meaning} ` }}</template
    >
    <template v-if="manyPairs">Each is shown in the pair where it does worst.</template>
  </p>
</template>

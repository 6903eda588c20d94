<script setup lang="ts">
import type { FittedTarget } from '#core/tasks/fitted-target'

defineProps<{ fittedTarget: FittedTarget; paired: boolean }>()
</script>

<template>
  <p class="small muted">
    Every score is a sum over these training rows alone.
    <template v-if="fittedTarget.task === 'classify'">
      <b>λ</b> is a row’s weight. <b>Slack</b> is how far its score falls short of the margin; over 1, it is
      on the wrong side. <b>Distance</b> is from the boundary, in the kernel’s space.
      <template v-if="fittedTarget.classes.length > 2 && !paired"
        >Each is shown in the pair where it does worst.</template
      >
    </template>
    <template v-else
      ><b>λ − λ*</b> is a row’s weight, positive where it pulls the prediction up. <b>Slack</b> is how far it
      lies outside the ε tube, in the units of {{ fittedTarget.name }}.</template
    >
  </p>
</template>

<style scoped>
b {
  font-weight: 600;
}
</style>

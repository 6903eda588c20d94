<script setup lang="ts">
// Chooses the dataset's goal. It appears wherever a choice depends on the goal.
import { computed } from 'vue'
import { goals, metricInWords, metrics } from '#core/tasks/metrics'
import { goalNames } from '#presentation/goal'
import SelectField from '../ui/SelectField.vue'
import { useFit } from '../model-state/use-fit'

const fit = useFit()

const choices = computed(() =>
  goals
    .filter((name) => fit.goal && metrics[name].task === metrics[fit.goal].task)
    .map((value) => ({ value, label: `${goalNames[value]} · ${metricInWords(value)}` }))
)
</script>

<template>
  <SelectField
    v-if="fit.goal"
    class="goal"
    label="Goal"
    inline
    :title="`${metrics[fit.goal].label}: ${metrics[fit.goal].meaning}. Scores, tuning and comparisons all follow it.`"
    :choices="choices"
    :model-value="fit.goal"
    @update:model-value="fit.setGoal"
  />
</template>

<style scoped>
.goal :deep(select) {
  flex: 1 1 auto;
  min-width: 0;
  text-overflow: ellipsis;
}
</style>

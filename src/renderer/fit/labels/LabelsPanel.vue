<script setup lang="ts">
// Offers to label the rows that the model most needs, and lists the labels that it disputes.
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { useFit } from '../../model-state/use-fit'
import DisputedLabels from './DisputedLabels.vue'
import { useLabelling } from './use-labelling'

defineProps<{ model: ModelSummary }>()
const fit = useFit()
const labelling = useLabelling()
</script>

<template>
  <div class="stack">
    <template v-if="labelling.unlabelledCount > 0">
      <h3>Label more rows</h3>
      <div class="row">
        <button class="button flex-none" :disabled="fit.search !== null" @click="labelling.isOpen = true">
          Label more rows…
        </button>
        <p class="small muted">
          {{ counted(labelling.unlabelledCount, 'row has', 'rows have') }} no “{{ model.fittedTarget.name }}”.
          Margin shows you those nearest the boundary, which teach the model most. It never tests on them.
        </p>
      </div>
    </template>
    <h3>Check the labels</h3>
    <DisputedLabels :model :can-correct="labelling.isPossible" />
  </div>
</template>

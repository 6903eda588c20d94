<script setup lang="ts">
// Lists the commonest mistakes, where a confusion matrix would be too large to read.
import { computed } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted } from '#core/phrases'
import { describeRows } from '#presentation/evaluation'
import NameText from '../../ui/NameText.vue'

const props = defineProps<{ scores: Evaluation; limit: number }>()
defineEmits<{ open: [actual: number, predicted: number] }>()

const mistakes = computed(() => {
  const { confusion, classes } = props.scores
  const cells = confusion.flatMap((counts, actual) =>
    counts.map((count, predicted) => ({ actual, predicted, count }))
  )
  return cells
    .filter(({ actual, predicted, count }) => count > 0 && actual !== predicted)
    .sort((a, b) => b.count - a.count)
    .slice(0, props.limit)
    .map((cell) => ({
      ...cell,
      label: `${classes[cell.actual].name} taken for ${classes[cell.predicted].name}`
    }))
})
</script>

<template>
  <div class="mistakes small" role="group" aria-label="Commonest mistakes">
    <p class="muted">
      {{ mistakes.length > 0 ? 'Most confused' : 'No mistakes' }} in {{ describeRows(scores) }}
    </p>
    <div v-for="{ actual, predicted, count, label } in mistakes" :key="`${actual},${predicted}`" class="row">
      <NameText :name="scores.classes[actual].name" />
      <span class="muted flex-none">taken for</span>
      <NameText :name="scores.classes[predicted].name" />
      <button
        class="link push figures"
        :aria-label="`${label}: ${counted(count, 'row')}`"
        @click="$emit('open', actual, predicted)"
      >
        {{ counted(count, 'row') }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.mistakes {
  min-width: 0;
  flex: 1 1 400px;
  max-width: 560px;
}
.row {
  gap: 4px;
  height: 24px;
  border-bottom: 1px solid var(--line);
}
</style>
